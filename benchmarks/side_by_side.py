#!/usr/bin/env python3
"""Times a peer's test program and opgauge in turn, on the same cases. Prints a Markdown table."""

import argparse
import os
import tempfile
from pathlib import Path

from timing import Command, Timing, print_header, print_row, shown, timed

# test-backend-ops filters by a regular expression on a case's parameters.
GGML_FILTERS = {
    "ADD": ".",
    "SOFT_MAX": ".",
    "MUL_MAT": "type_a=f32,type_b=f32.*per=.0,1,2,3.,k_v=0",
}


def ratio(peer: Timing, own: Timing) -> str:
    return f"{peer.seconds / own.seconds:.1f}x"


def cold_then_warm(words: list[str | Path], cache: Path) -> tuple[Timing, Timing]:
    """Drivers keep their shader caches under XDG_CACHE_HOME."""
    cache.mkdir()
    command = Command(words, {"XDG_CACHE_HOME": str(cache)})
    return timed(command), timed(command)


def against_executorch(peer: Path, cases: Path, opgauge: Path, scratch: Path) -> None:
    print_header("Program", "Cold", "Faster by", "Warm", "Faster by")
    peer_cold, peer_warm = cold_then_warm([peer], scratch / "peer")
    print_row("ExecuTorch's op tests", shown(peer_cold), "", shown(peer_warm), "")

    cores = len(os.sched_getaffinity(0))
    shared = {
        "XDG_CACHE_HOME": str(scratch / "peer"),
        "LP_NUM_THREADS": "0",
        "GTEST_TOTAL_SHARDS": str(cores),
    }
    split = timed(*(Command([peer], shared | {"GTEST_SHARD_INDEX": str(i)}) for i in range(cores)))
    print_row(
        f"The same, split into {cores} processes", "", "", shown(split), ratio(peer_warm, split)
    )

    run: list[str | Path] = [opgauge, "run", "--out", scratch / "report"]
    rows: dict[str, list[str | Path]] = {
        "opgauge, ExecuTorch adapter": [*run, cases, "--delegate", "executorch"],
        "opgauge, built-in delegate": [*run, cases],
        "opgauge, the whole bundled suite": run,
    }
    for number, (title, words) in enumerate(rows.items()):
        cold, warm = cold_then_warm(words, scratch / f"own-{number}")
        print_row(title, shown(cold), ratio(peer_cold, cold), shown(warm), ratio(peer_warm, warm))


def against_ggml(peer: Path, cases: Path, opgauge: Path, scratch: Path) -> None:
    print_header("Op", "`test-backend-ops`", "opgauge, ggml adapter", "Faster by")
    for op, parameters in GGML_FILTERS.items():
        theirs = Command(
            [peer, "test", "-b", "Vulkan0", "-o", op, "-p", parameters],
            {"GGML_VK_VISIBLE_DEVICES": "0"},
        )
        file = cases / f"ggml-{op.lower()}.json"
        ours = Command([opgauge, "run", file, "--delegate", "ggml", "--out", scratch])
        # The first round warms the driver's cache.
        peer_warm, own_warm = [(timed(theirs), timed(ours)) for _ in range(2)][-1]
        print_row(op, shown(peer_warm), shown(own_warm), ratio(peer_warm, own_warm))


def main() -> None:
    peers = {"executorch": against_executorch, "ggml": against_ggml}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("program", type=Path, help="the peer's op tests, or test-backend-ops")
    parser.add_argument("cases", type=Path, help="a folder with the same cases for opgauge")
    parser.add_argument("--opgauge", type=Path, default="build/bin/opgauge")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        peers[options.peer](
            options.program.resolve(), options.cases, options.opgauge, Path(scratch)
        )


if __name__ == "__main__":
    main()
