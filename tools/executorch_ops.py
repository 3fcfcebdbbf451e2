"""The quantized and LLM operators, by the Python definitions in an ExecuTorch checkout.

Those files import ExecuTorch's exporter, which needs a built package. The definitions do not use
it, so it is replaced by a stand-in, and the files are loaded one by one.
"""

import importlib.util
import math
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import MagicMock

import torch

UNUSED_IMPORTS = (
    "executorch",
    "executorch.backends",
    "executorch.backends.vulkan",
    "executorch.backends.vulkan.patterns",
    "executorch.backends.vulkan.patterns.pattern_registry",
    "executorch.exir",
    "executorch.exir.dialects._ops",
    "executorch.extension.llm.custom_ops",
    "executorch.extension.pybindings.portable_lib",
)


def load_module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None or not path.is_file():
        raise FileNotFoundError(f"{path} is missing; is this an ExecuTorch checkout?")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def dequantize_blocks(
    quantized: torch.Tensor,
    block_size: list[int],
    scale: torch.Tensor,
    zero_point: torch.Tensor,
    *_range: Any,
) -> torch.Tensor:
    """What the definitions need of torchao: each block has one scale and one zero point."""
    blocks = [size // block for size, block in zip(quantized.shape, block_size, strict=True)]
    scale, zero_point = scale.reshape(blocks), zero_point.reshape(blocks)
    for dim, block in enumerate(block_size):
        scale = scale.repeat_interleave(block, dim)
        zero_point = zero_point.repeat_interleave(block, dim)
    return (quantized.int() - zero_point).float() * scale.float()


def update_cache(value: torch.Tensor, cache: torch.Tensor, start_pos: int) -> torch.Tensor:
    """ExecuTorch's writes in place; opgauge's gives the updated cache."""
    updated = cache.clone()
    updated.narrow(1, start_pos, value.shape[1]).copy_(value)
    return updated


class ExecuTorchOps:
    """Make one at most: it registers operators with PyTorch."""

    def __init__(self, checkout: Path) -> None:
        sys.dont_write_bytecode = True
        sys.modules.update({name: MagicMock() for name in UNUSED_IMPORTS})
        self._torchao = torch.library.Library("torchao", "FRAGMENT")
        self._torchao.define(
            "dequantize_affine(Tensor input, int[] block_size, Tensor scale, Tensor zero_point, "
            "ScalarType input_dtype, int quant_min, int quant_max) -> Tensor"
        )
        self._torchao.impl("dequantize_affine", dequantize_blocks, "CompositeExplicitAutograd")

        rope = load_module(checkout / "backends/vulkan/patterns/rope.py")
        self._et_vk = load_module(checkout / "backends/vulkan/custom_ops_lib.py")
        self._et_vk.vk_patterns.RotaryEmbeddingPattern = rope.RotaryEmbeddingPattern
        tests = load_module(checkout / "extension/llm/custom_ops/test_sdpa_with_kv_cache.py")
        self._attend_with_cache = tests._sdpa_with_kv_cache_ref

    def find(self, op: str) -> Callable[..., Any] | None:
        """The function of a `llama` operator. Those of `et_vk` are in `torch.ops`."""
        functions: dict[str, Callable[..., Any]] = {
            "llama.update_cache.default": update_cache,
            "llama.custom_sdpa.default": self._custom_sdpa,
        }
        return functions.get(op)

    def _custom_sdpa(
        self,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        start_pos: int,
        attn_mask: torch.Tensor | None,
        drpout_p: float,
        is_causal: bool,
        scale: float | None,
    ) -> torch.Tensor:
        if drpout_p != 0:
            raise ValueError("dropout has no one result")
        rows = query.shape[1]
        if start_pos + rows > key.shape[1]:
            raise ValueError("the query's positions lie past the end of the cache")
        keys = start_pos + rows if attn_mask is None else attn_mask.shape[-1]
        if is_causal:
            attn_mask = torch.ones(rows, keys, dtype=torch.bool).tril(start_pos)
        elif attn_mask is not None and attn_mask.is_floating_point():
            attn_mask = attn_mask.double()
        # The reference knows only the default scale, so the query carries any other. In float64,
        # that costs no accuracy.
        scaled = query.double() * (1 if scale is None else scale * math.sqrt(query.shape[-1]))
        caches = key.double(), value.double()
        # It first stores the newest keys and values, which are in these caches already.
        newest = [cache[:, keys - rows : keys].clone() for cache in caches]
        result = self._attend_with_cache(scaled, *newest, *caches, attn_mask, keys - rows, rows)
        return result.to(query.dtype)
