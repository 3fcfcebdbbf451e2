#!/usr/bin/env python3
"""Turns a program saved by `torch.export.save` into opgauge cases.

By default it writes one graph case, with the program's weights, its example inputs and PyTorch's
outputs. Exit status: 0 if every op could be expressed, 1 if some could not, 2 for bad usage.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file

from exported_program import Json, TracedProgram, dtype_name


class TensorFile:
    """The tensors that the cases keep beside them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tensors: dict[str, torch.Tensor] = {}

    def add(self, key: str, tensor: torch.Tensor) -> Json:
        self.tensors[key] = tensor.detach().clone(memory_format=torch.contiguous_format)
        return {"file": self.path.name, "key": key}

    def save(self) -> None:
        save_file(self.tensors, self.path)


def case_dtype(tensors: list[torch.Tensor]) -> str:
    return dtype_name(next((t for t in tensors if t.is_floating_point()), tensors[0]).dtype)


def graph_case(program: TracedProgram, stored: TensorFile) -> Json:
    computed = {name for node in program.nodes for name in node.outputs}
    read = dict.fromkeys(name for node in program.nodes for name in node.inputs)
    outputs = [program.values[name] for name in program.outputs]
    return {
        "name": "model",
        "dtype": case_dtype(outputs),
        "inputs": {
            name: stored.add(name, program.values[name]) | {"constant": name in program.constants}
            for name in read
            if name not in computed
        },
        "nodes": [{"op": n.op, "args": n.args, "outputs": n.outputs} for n in program.nodes],
        "outputs": program.outputs,
        "expected": [stored.add(f"expected.{i}", output) for i, output in enumerate(outputs)],
    }


def operand(program: TracedProgram, name: str, stored: TensorFile) -> Json:
    """Floats are generated in the range that the model had; indices and masks are kept."""
    tensor = program.values[name]
    written: Json = {"constant": name in program.constants}
    if tensor.is_floating_point() and tensor.numel() > 1 and tensor.isfinite().all():
        low, high = tensor.min().item(), tensor.max().item()
        if low < high:
            generated = {"shape": list(tensor.shape), "fill": {"uniform": [low, high]}}
            return generated | {"dtype": dtype_name(tensor.dtype)} | written
    return stored.add(name, tensor) | written


def with_operands(argument: Any, replace: Any) -> Any:
    if isinstance(argument, dict):
        return {name: with_operands(value, replace) for name, value in argument.items()}
    if isinstance(argument, list):
        return [with_operands(item, replace) for item in argument]
    is_operand = isinstance(argument, str) and argument.startswith("$")
    return replace(argument[1:]) if is_operand else argument


def single_op_cases(program: TracedProgram, stored: TensorFile) -> list[Json]:
    def type_of(name: str) -> str:
        return f"{program.values[name].dtype}{list(program.values[name].shape)}"

    distinct = {
        json.dumps([node.op, with_operands(node.args, type_of)]): node for node in program.nodes
    }
    return [
        {
            "name": node.outputs[0],
            "op": node.op,
            "dtype": case_dtype([program.values[name] for name in node.inputs + node.outputs]),
            "args": with_operands(node.args, lambda name: operand(program, name, stored)),
        }
        for node in distinct.values()
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, metavar="MODEL.pt2")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.json")
    parser.add_argument(
        "--single-ops", action="store_true", help="write a case for each distinct op and shape"
    )
    parser.add_argument("--opgauge", default="opgauge", help="the program, if not on the PATH")
    options = parser.parse_args()
    try:
        schemas = subprocess.check_output([options.opgauge, "ops", "--schemas"], text=True)
        program = TracedProgram(torch.export.load(options.program), schemas.splitlines())
    except (OSError, RuntimeError, ValueError, subprocess.CalledProcessError) as error:
        parser.error(str(error))

    for op, count in sorted(Counter(program.inexpressible).items()):
        print(f"cannot express {op} ({count} nodes)", file=sys.stderr)
    if program.inexpressible and not options.single_ops:
        print("Nothing was written; --single-ops writes the other ops.", file=sys.stderr)
        return 1

    stored = TensorFile(options.out.with_suffix(".safetensors"))
    cases = (
        single_op_cases(program, stored) if options.single_ops else [graph_case(program, stored)]
    )
    options.out.parent.mkdir(parents=True, exist_ok=True)
    stored.save()
    options.out.write_text(json.dumps({"format": 1, "cases": cases}, indent=1) + "\n")
    print(f"Wrote {len(cases)} cases, from {len(program.nodes)} nodes, to {options.out}")
    return 1 if program.inexpressible else 0


if __name__ == "__main__":
    sys.exit(main())
