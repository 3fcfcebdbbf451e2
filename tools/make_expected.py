#!/usr/bin/env python3
"""Makes reference/pytorch/*.json: small cases with PyTorch's outputs as `expected`.

They come from the bundled suites, cropped to a size that can be read in a review. With them the
project's tests hold the reference against PyTorch, without Python.
"""

import argparse
import dataclasses
import itertools
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from exported_case import ExportedCase, exported_cases
from pytorch_runner import REJECTIONS, PyTorchRunner, add_executorch_option

ROOT = Path(__file__).resolve().parent.parent

CASES_AN_OP = 14
FEWEST_CASES_AN_OP = 3
BYTES_AN_OP = 9_800
BYTES_A_CASE = 900
MOST_NUMBERS_A_CASE = 2_000

Tensors = dict[str, torch.Tensor]


@dataclasses.dataclass(frozen=True)
class Sample:
    """One entry of a file's `cases`."""

    text: str

    # What makes it differ from the op's other samples: its name, dtypes and arguments.
    traits: frozenset[str]

    # An output that is one value throughout says little.
    uniform: bool


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def short_number(value: float, dtype: torch.dtype) -> float | str:
    """With the fewest digits that round to the same value."""
    if not dtype.is_floating_point:
        return int(value)
    if not math.isfinite(value):
        return str(value)
    shorter = [float(f"{value:.{digits}g}") for digits in range(3, 18)]
    rounded: list[float] = torch.tensor(shorter, dtype=torch.float64).to(dtype).tolist()
    return shorter[rounded.index(value)]


def inline(tensor: torch.Tensor, case_dtype: torch.dtype) -> dict[str, Any]:
    own_dtype = {} if tensor.dtype == case_dtype else {"dtype": dtype_name(tensor.dtype)}
    data = [short_number(value, tensor.dtype) for value in tensor.flatten().tolist()]
    return {"shape": list(tensor.shape), **own_dtype, "data": data}


def with_inline_tensors(value: Any, tensors: Tensors, case_dtype: torch.dtype) -> Any:
    if isinstance(value, list):
        return [with_inline_tensors(item, tensors, case_dtype) for item in value]
    return inline(tensors[value["key"]], case_dtype) if isinstance(value, dict) else value


def crops(tensors: Tensors) -> Iterator[Tensors]:
    """The tensors whole, then ever smaller. Sizes that were equal stay equal."""
    yield tensors
    sizes = sorted({size for tensor in tensors.values() for size in tensor.shape if size > 1})
    in_order = {size: 2 + position for position, size in enumerate(sizes)}
    capped = [{size: min(size, cap) for size in sizes} for cap in (16, 8, 6, 4, 3, 2)]
    for new_sizes in [*capped[:3], in_order, *capped[3:]]:
        yield {
            name: tensor[tuple(slice(new_sizes.get(size)) for size in tensor.shape)].contiguous()
            for name, tensor in tensors.items()
        }


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def make_sample(case: ExportedCase, tensors: Tensors, outputs: list[torch.Tensor]) -> Sample:
    # The description is `FILE/NAME[/SWEPT-VALUES]/DTYPE/LAYOUT, seed N`.
    name, dtype = case.top["description"].split("/")[1], case.top["dtype"]
    args = {
        key: with_inline_tensors(value, tensors, case.dtype)
        for key, value in case.entry["args"].items()
    }
    expected = [inline(output, case.dtype) for output in outputs]
    text = f'"dtype":"{dtype}",\n "args":{compact(args)},\n "expected":{compact(expected)}}}'
    traits = {f"{key}={value}" for key, value in args.items() if "'data'" not in str(value)}
    traits |= {f"{key}:{tensor.dtype}" for key, tensor in tensors.items()}
    traits |= {f"rank {tensor.dim()}" for tensor in outputs[:1]}
    uniform = any(len(each["data"]) > 1 and len(set(each["data"])) == 1 for each in expected)
    return Sample(f'{{"name":"{name}-#",{text}', frozenset({name, dtype, *traits}), uniform)


def small_sample(case: ExportedCase, runner: PyTorchRunner) -> Sample | None:
    """The largest crop that fits BYTES_A_CASE, or else the smallest that PyTorch takes."""
    sample = None
    whole = case.load_tensors()
    # Packed weights and their sums do not survive cropping.
    for tensors in [whole] if "weight_sums" in whole else crops(whole):
        numbers = sum(tensor.numel() for tensor in tensors.values())
        if numbers > MOST_NUMBERS_A_CASE:
            continue
        try:
            outputs = runner.run(case, tensors)
        except REJECTIONS:
            continue
        if numbers + sum(output.numel() for output in outputs) <= MOST_NUMBERS_A_CASE:
            sample = make_sample(case, tensors, outputs)
            if len(sample.text) <= BYTES_A_CASE:
                break
    return sample


def varied(samples: list[Sample]) -> list[Sample]:
    """Takes in turn the sample that brings the most new traits for its size."""
    telling = [each for each in samples if not each.uniform]
    if len(telling) >= FEWEST_CASES_AN_OP:
        samples = telling
    chosen: list[Sample] = []
    seen: set[str] = set()
    room = BYTES_AN_OP
    while len(chosen) < CASES_AN_OP:
        any_size = len(chosen) < FEWEST_CASES_AN_OP
        left = [
            each for each in samples if each not in chosen and (any_size or len(each.text) <= room)
        ]
        if not left:
            break
        best = max(
            left,
            key=lambda each: (len(each.traits - seen) + 0.1) / max(len(each.text), BYTES_A_CASE),
        )
        chosen.append(best)
        seen |= best.traits
        room -= len(best.text)
    return chosen


def write_op_file(folder: Path, op: str, samples: list[Sample]) -> None:
    origin = f"Made by tools/make_expected.py with PyTorch {torch.__version__}."
    top = compact({"format": 1, "description": origin, "op": op, "layout": "buffer"})
    numbers = itertools.count(1)
    entries = ",\n".join(sample.text.replace("#", str(next(numbers)), 1) for sample in samples)
    text = f'{top.removesuffix("}")},"cases":[\n{entries}\n]}}\n'
    (folder / f"{op.removesuffix('.default')}.json").write_text(text, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opgauge", type=Path, default=ROOT / "build/bin/opgauge")
    parser.add_argument("--out", type=Path, default=ROOT / "reference/pytorch")
    parser.add_argument("--op", action="append", default=[], help="make only this op's file")
    add_executorch_option(parser, required=True)
    options = parser.parse_args()

    runner = PyTorchRunner(options.executorch, torch.float64)
    samples: dict[str, list[Sample]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as exported:
        selection = ["--layout=buffer", "--skip-tag=large", *(f"--op={op}" for op in options.op)]
        subprocess.run([options.opgauge, "export", *selection, "--out", exported], check=True)
        for case in exported_cases(Path(exported)):
            if case.op != "graph":
                sample = small_sample(case, runner)
                samples[case.op] += [sample] if sample else []

    options.out.mkdir(parents=True, exist_ok=True)
    for op, found in samples.items():
        if found:
            write_op_file(options.out, op, varied(found))
    missing = [op for op, found in samples.items() if not found]
    print(f"{len(samples) - len(missing)} ops written to {options.out}")
    for op in missing:
        print(f"{op} has no case that is small enough and that PyTorch takes")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
