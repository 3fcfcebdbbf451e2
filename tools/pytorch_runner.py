"""Computes an exported case with PyTorch."""

import argparse
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from executorch_ops import ExecuTorchOps
from exported_case import ExportedCase, decode_arguments

# What PyTorch raises for arguments that it does not take.
REJECTIONS = (AssertionError, AttributeError, IndexError, RuntimeError, TypeError, ValueError)

EXECUTORCH_NAMESPACES = ("et_vk.", "llama.")

# PyTorch wants int64 here, and GPU back ends int32. The meaning is the same.
WIDENED_INDEX = ("aten.gather.default", "aten.index_copy.default")

# These dequantize their weights to float32, and then take no float16 beside them.
FLOAT32_DEFINITIONS = ("et_vk.linear_", "et_vk.q8ta_conv2d")

Arguments = dict[str, Any]


def with_floats_as(dtype: torch.dtype, value: Any) -> Any:
    """`value`, with `dtype` in place of every floating dtype in it."""
    if isinstance(value, dict):
        return {name: with_floats_as(dtype, item) for name, item in value.items()}
    if isinstance(value, list):
        return [with_floats_as(dtype, item) for item in value]
    if isinstance(value, torch.Tensor) and value.is_floating_point():
        return value.to(dtype)
    return dtype if isinstance(value, torch.dtype) and value.is_floating_point else value


def widening_changes_meaning(op: str, arguments: Arguments) -> bool:
    """Whether the op makes a choice that depends on its dtype, or has no float64 kernel."""
    if op == "aten.rms_norm.default":
        return arguments["eps"] is None
    if op == "aten.div.Tensor_mode":
        return arguments["rounding_mode"] is not None
    return not op.startswith("aten.") or op in (
        "aten.hardshrink.default",
        "aten.upsample_nearest2d.vec",
        "aten._weight_int8pack_mm.default",
    )


def call(function: Callable[..., Any], arguments: Arguments) -> list[torch.Tensor]:
    result = function(**arguments)
    return [result] if isinstance(result, torch.Tensor) else list(result)


def call_in_float32(function: Callable[..., Any], arguments: Arguments) -> list[torch.Tensor]:
    """For a kernel that takes no float16. Floats come back in the first floating input's dtype."""
    tensors = [value for value in arguments.values() if isinstance(value, torch.Tensor)]
    dtype = next((tensor.dtype for tensor in tensors if tensor.is_floating_point()), torch.float32)
    return list(with_floats_as(dtype, call(function, with_floats_as(torch.float32, arguments))))


def call_widened(
    function: Callable[..., Any], arguments: Arguments, dtype: torch.dtype
) -> list[torch.Tensor]:
    torch.set_default_dtype(dtype)
    try:
        return call(function, with_floats_as(dtype, arguments))
    finally:
        torch.set_default_dtype(torch.float32)


class PyTorchRunner:
    def __init__(self, executorch: Path | None, compute_in: torch.dtype | None) -> None:
        # Importing this registers the quantized_decomposed operators.
        importlib.import_module("torch.ao.quantization.fx._decomposed")
        torch.set_grad_enabled(False)
        self._executorch = ExecuTorchOps(executorch) if executorch else None
        self._compute_in = compute_in

    def run(self, case: ExportedCase, inputs: dict[str, torch.Tensor]) -> list[torch.Tensor]:
        """The case's outputs. Raises one of REJECTIONS where PyTorch does not take the case."""
        values = dict(inputs)
        if "nodes" not in case.entry:
            return self._run_op(case.op, decode_arguments(case.entry["args"], values))
        for node in case.entry["nodes"]:
            outputs = self._run_op(node["op"], decode_arguments(node["args"], values))
            names = [each if isinstance(each, str) else each["name"] for each in node["outputs"]]
            values.update(zip(names, outputs, strict=True))
        return [values[name.removeprefix("$")] for name in case.entry["outputs"]]

    def _run_op(self, op: str, arguments: Arguments) -> list[torch.Tensor]:
        function = self._find(op)
        if op in WIDENED_INDEX:
            arguments["index"] = arguments["index"].long()
        if op.startswith(FLOAT32_DEFINITIONS):
            return call_in_float32(function, arguments)
        try:
            outputs = call(function, arguments)
        except NotImplementedError:
            outputs = call_in_float32(function, arguments)
        if self._compute_in is None or widening_changes_meaning(op, arguments):
            return outputs
        # Which pixel is the nearest is decided in float32.
        nearest = op == "aten.grid_sampler_2d.default" and arguments["interpolation_mode"] == 1
        widened = call_widened(function, arguments, torch.float32 if nearest else self._compute_in)
        # Comparisons and indices stay as the case's own dtype decides them.
        return [
            precise.to(plain.dtype) if plain.is_floating_point() else plain
            for plain, precise in zip(outputs, widened, strict=True)
        ]

    def _find(self, op: str) -> Callable[..., Any]:
        if op.startswith(EXECUTORCH_NAMESPACES):
            if self._executorch is None:
                raise ValueError("this op is defined by ExecuTorch; pass --executorch")
            if own := self._executorch.find(op):
                return own
        namespace, name, overload = op.split(".")
        function: Callable[..., Any] = getattr(
            getattr(getattr(torch.ops, namespace), name), overload
        )
        return function


def add_executorch_option(parser: argparse.ArgumentParser, required: bool) -> None:
    parser.add_argument(
        "--executorch",
        type=Path,
        required=required,
        metavar="CHECKOUT",
        help="ExecuTorch's source tree, which defines the et_vk and llama operators",
    )


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
