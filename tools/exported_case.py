"""Reads the one-case files that `opgauge export` writes. It is no reader for other case files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

NON_FINITE = ("nan", "inf", "-inf")


@dataclass(frozen=True)
class ExportedCase:
    path: Path
    top: dict[str, Any]

    @property
    def entry(self) -> dict[str, Any]:
        entry: dict[str, Any] = self.top["cases"][0]
        return entry

    @property
    def op(self) -> str:
        return str(self.top.get("op", "graph"))

    @property
    def dtype(self) -> torch.dtype:
        return getattr(torch, self.top["dtype"])

    def load_tensors(self) -> dict[str, torch.Tensor]:
        """The inputs, by name."""
        return dict(load_file(self.path.with_suffix(".safetensors")))


def exported_cases(folder: Path) -> Iterator[ExportedCase]:
    """The cases in `folder`, sorted; a report or any other JSON file is passed over."""
    for path in sorted(folder.rglob("*.json")):
        if path.with_suffix(".safetensors").exists():
            yield ExportedCase(path, json.loads(path.read_text(encoding="utf-8")))


def decode_arguments(written: dict[str, Any], values: dict[str, torch.Tensor]) -> dict[str, Any]:
    """A node's `args` as PyTorch takes them."""

    def decode(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [decode(name, item) for item in value]
        if isinstance(value, dict):
            return values[value["key"]]
        if not isinstance(value, str):
            return value
        if value.startswith("$"):
            return values[value[1:]]
        if name.endswith("dtype"):
            return getattr(torch, value)
        return float(value) if value in NON_FINITE else value

    return {name: decode(name, value) for name, value in written.items()}
