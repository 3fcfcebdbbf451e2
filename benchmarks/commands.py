#!/usr/bin/env python3
"""Times opgauge's commands on inputs of growing size. Prints Markdown tables."""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from timing import Command, print_header, print_row, shown, timed


def write_cases(file: Path, cases: list[dict[str, Any]], **defaults: Any) -> Path:
    file.write_text(json.dumps({"format": 1, **defaults, "cases": cases}))
    return file


def small_cases(file: Path, thousands: int) -> Path:
    """Four ops, two dtypes and four layouts, on tensors of up to 3,125 elements."""
    sizes = {"c": [1, 2, 3, 4, 5], "h": list(range(1, 26)), "w": list(range(1, thousands // 4 + 1))}
    tensor = {"shape": [{"each": values, "zip": dim} for dim, values in sizes.items()]}
    ops: dict[str, dict[str, Any]] = {
        "aten.exp.default": {},
        "aten.add.Tensor": {"other": tensor},
        "aten.view_copy.default": {"size": [-1]},
        "aten.sum.dim_IntList": {"dim": [1]},
    }
    cases = [{"name": op, "op": op, "args": {"self": tensor, **more}} for op, more in ops.items()]
    return write_cases(file, cases, dtype=["float32", "float16"])


def one_case(file: Path, shape: list[int]) -> Path:
    arguments = {"self": {"shape": shape}, "other": {"shape": shape}}
    return write_cases(file, [{"name": "c", "op": "aten.add.Tensor", "args": arguments}])


def failing_case(scratch: Path, name: str, shape: list[int]) -> list[str | Path]:
    """The id and options of an `exp` case, under a rule of one ULP that drivers do not meet."""
    case = {"name": "c", "op": "aten.exp.default", "args": {"self": {"shape": shape}}}
    rule = {"op": "aten.exp.default", "dtype": "float32", "scale": 0.001, "reason": "To fail."}
    rules = scratch / "strict.json"
    rules.write_text(json.dumps({"format": 1, "rules": [rule]}))
    file = write_cases(scratch / f"{name}.json", [case])
    return [f"{name}/c/float32/buffer", file, "--tolerances", rules]


def time_runs(opgauge: Path, scratch: Path) -> None:
    inputs = {
        "One small case, in four layouts": one_case(scratch / "tiny.json", [3, 5, 7]),
        "100,000 small cases": small_cases(scratch / "many.json", 100),
        "8,000 of them": small_cases(scratch / "fewer.json", 8),
        "`add` with 12 MiB of tensors": one_case(scratch / "large.json", [4, 512, 512]),
        "`add` with 120 MiB of tensors": one_case(scratch / "larger.json", [40, 512, 512]),
    }
    print_header("`run`, warm", "Time", "Largest process")
    for title, file in inputs.items():
        command = Command([opgauge, "run", file, "--out", scratch / file.stem])
        warm = [timed(command) for _ in range(2)][-1]
        print_row(title, shown(warm), f"{warm.peak_mib:.0f} MiB")


def time_other_commands(opgauge: Path, scratch: Path) -> None:
    many = scratch / "many"
    small = failing_case(scratch, "small-exp", [3, 5, 7])
    large = failing_case(scratch, "large-exp", [6, 512, 512])
    commands: dict[str, list[str | Path]] = {
        "`list`, the bundled suite": ["list"],
        "`list`, 100,000 cases": ["list", scratch / "many.json"],
        "`validate`, the bundled suite": ["validate"],
        "`validate`, 100,000 cases": ["validate", scratch / "many.json"],
        "`export --tag smoke`": ["export", "--tag", "smoke", "--out", scratch / "exported"],
        "`explain`, a small failure": ["explain", *small],
        "`explain`, 12 MiB": ["explain", *large],
        "`shrink`, a small failure": ["shrink", *small, "--out", scratch / "shrunk.json"],
        "`shrink`, 12 MiB": ["shrink", *large, "--out", scratch / "shrunk.json"],
        "`calibrate --op mm`": ["calibrate", "--op", "mm"],
        "`merge` and all reports, 100,000 results": ["merge", many, "--out", scratch / "merged"],
        "`diff`, 100,000 results": ["diff", many, many],
    }
    print_header("Command", "Time")
    for title, words in commands.items():
        print_row(title, shown(timed(Command([opgauge, *words]))))
    tests = Command([opgauge.with_name("opgauge-gtest"), "--gtest_filter=mm.*"])
    print_row("`opgauge-gtest --gtest_filter='mm.*'`", shown(timed(tests)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opgauge", type=Path, default="build/bin/opgauge")
    opgauge = parser.parse_args().opgauge
    with tempfile.TemporaryDirectory() as scratch:
        time_runs(opgauge, Path(scratch))
        print()
        time_other_commands(opgauge, Path(scratch))


if __name__ == "__main__":
    main()
