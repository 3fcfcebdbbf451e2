#!/usr/bin/env python3
"""Computes exported cases with PyTorch, so that `opgauge run DIR --delegate files` can judge it.

Exit status: 0 if PyTorch took every case, 1 if it rejected some, 2 for bad usage.
"""

import argparse
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file

from exported_case import exported_cases
from pytorch_runner import REJECTIONS, PyTorchRunner, add_executorch_option, first_line


def save_outputs(outputs: list[torch.Tensor], path: Path) -> None:
    # safetensors takes neither views nor tensors that share memory.
    dense = [output.clone(memory_format=torch.contiguous_format) for output in outputs]
    save_file({str(position): output for position, output in enumerate(dense)}, path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="what `opgauge export` wrote")
    precision = parser.add_mutually_exclusive_group()
    for name in ("float32", "float64"):
        precision.add_argument(
            f"--{name}",
            action="store_const",
            const=getattr(torch, name),
            dest="compute_in",
            help=f"compute in {name} and round to the output's dtype",
        )
    add_executorch_option(parser, required=False)
    options = parser.parse_args()

    cases = list(exported_cases(options.folder))
    if not cases:
        parser.error(f"{options.folder} holds no exported case")
    try:
        runner = PyTorchRunner(options.executorch, options.compute_in)
    except FileNotFoundError as error:
        parser.error(str(error))

    rejected = 0
    for case in cases:
        target = case.path.with_suffix(".outputs.safetensors")
        # An earlier run's result must not pass for this one's.
        target.unlink(missing_ok=True)
        try:
            outputs = runner.run(case, case.load_tensors())
        except REJECTIONS as error:
            rejected += 1
            print(f"rejected {case.path.name}: {case.op}: {first_line(error)}")
        else:
            save_outputs(outputs, target)
    print(f"PyTorch {torch.__version__}: {len(cases) - rejected} computed, {rejected} rejected")
    return 1 if rejected else 0


if __name__ == "__main__":
    sys.exit(main())
