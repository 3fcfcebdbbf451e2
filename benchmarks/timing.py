"""Times commands, for the benchmarks beside this file."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Command:
    words: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Timing:
    seconds: float
    peak_mib: float
    """Of the largest process, workers included."""
    status: int


def timed(*commands: Command) -> Timing:
    """Runs the commands at the same time, and waits for all."""
    start = time.perf_counter()
    processes = [
        subprocess.Popen(
            command.words,
            env=os.environ | dict(command.environment),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for command in commands
    ]
    ends = [os.wait4(process.pid, 0) for process in processes]
    return Timing(
        seconds=time.perf_counter() - start,
        peak_mib=max(usage.ru_maxrss for _, _, usage in ends) / 1024,
        status=max(abs(os.waitstatus_to_exitcode(status)) for _, status, _ in ends),
    )


def print_header(*titles: str) -> None:
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def shown(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s" + (f" (exit {timing.status})" if timing.status else "")
