#!/usr/bin/env python3
"""Turns the cases that ggml's test-backend-ops lists into case files, to time both on one work.

    test-backend-ops test -b Vulkan0 -o ADD,SOFT_MAX | ggml_cases.py FOLDER

It takes the ADD, SOFT_MAX and float32 MUL_MAT cases that passed, or that the `support` mode calls
supported. ATen cannot say all that ggml can, so it prints what it changed or left out.
"""

import argparse
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Notes = list[str]

DTYPES = {"f32": "float32", "f16": "float16"}
LINE = re.compile(r"\s*(\w+)\((.*)\): (?:\x1b\[[\d;]*m)?(?:OK|SUPPORTED)")
FIELD = re.compile(r"(\w+)=(\[.*?\]|[^,]*)")


def tensor(shape: list[int], **more: str) -> Json:
    return {"shape": shape, "fill": {"uniform": [-1, 1]}, **more}


def node(op: str, output: str, **args: Any) -> Json:
    return {"op": op, "args": args, "outputs": [output]}


def graph(inputs: Json, nodes: list[Json]) -> Json:
    """Fused, since ggml runs each as one op, and test-backend-ops judges only its output."""
    return {"inputs": inputs, "nodes": nodes, "outputs": nodes[-1]["outputs"], "fused": True}


def add(test: Json, notes: Notes) -> Json | None:
    sizes, repeats = test["ne"], test["nr"]
    if test["perm1"]:
        notes.append("a permuted operand is dense")
    if test["src_overlap"]:
        notes.append("overlapping views are separate tensors")
        sizes = [*sizes[:3], 2 * (sizes[3] // 3)]

    # ggml tiles the second operand. A dim that is split in two broadcasts to the same effect.
    whole: list[int] = []
    tile: list[int] = []
    for size, repeat in zip(reversed(sizes), reversed(repeats), strict=True):
        split = size > 1 and repeat > 1
        whole += [repeat, size] if split else [repeat * size]
        tile += [1, size] if split else [size]
    steps = range(test["nf"])
    inputs = {"sum0": tensor(whole)} | {f"term{i}": tensor(tile) for i in steps}
    nodes = [
        node("aten.add.Tensor", f"sum{i + 1}", self=f"$sum{i}", other=f"$term{i}") for i in steps
    ]
    return {"dtype": DTYPES[test["type"]], **graph(inputs, nodes)}


def soft_max(test: Json, notes: Notes) -> Json | None:
    width, height, heads, batch = test["ne"]
    shape = [batch * test["nr23"][1], heads * test["nr23"][0], height, width]
    changes = {
        "sinks": "no sinks",
        "max_bias": "no ALiBi slopes",
        "inplace": "not in place",
    }
    notes += [note for field, note in changes.items() if test[field]]
    if not test["mask"]:
        if test["scale"] != 1:
            notes.append("no scale without a mask")
        args = {"self": tensor(shape), "dim": -1, "half_to_float": False}
        return {"op": "aten._softmax.default", "args": args}

    mask = tensor([batch, heads, height, width], dtype=DTYPES[test["m_prec"]])
    nodes = [
        node("aten.add.Tensor", "sum", self="$mask", other="$x", alpha=test["scale"]),
        node("aten._softmax.default", "y", self="$sum", dim=-1, half_to_float=False),
    ]
    return graph({"x": tensor(shape), "mask": mask}, nodes)


def mul_mat(test: Json, notes: Notes) -> Json | None:
    if test["o"] > 1:
        notes.append("left out: a sum of products")
        return None
    if test["per"] != [0, 1, 2, 3] or test["k_v"]:
        notes.append("permuted or padded operands are dense")
    if math.prod(test["nr"]) > 1:
        notes.append("batches that share weights are more rows")
    batch = math.prod(test["bs"])
    rows = [test["n"] * math.prod(test["nr"]), test["k"]]
    weights = [test["m"], test["k"]]
    if batch == 1:
        args = {"input": tensor(rows), "weight": tensor(weights)}
        return {"op": "aten.linear.default", "args": args}

    inputs = {"x": tensor([batch, *rows]), "w": tensor([batch, *weights])}
    nodes = [
        node("aten.permute_copy.default", "turned", self="$w", dims=[0, 2, 1]),
        node("aten.bmm.default", "y", self="$x", mat2="$turned"),
    ]
    return graph(inputs, nodes)


CONVERTERS: dict[str, Callable[[Json, Notes], Json | None]] = {
    "ADD": add,
    "SOFT_MAX": soft_max,
    "MUL_MAT": mul_mat,
}


def listed_tests(lines: Iterable[str]) -> Iterator[tuple[str, Json]]:
    for line in lines:
        match = LINE.match(line)
        if not match or match[1] not in CONVERTERS:
            continue
        test = {
            name: text if text[0].isalpha() else json.loads(text)
            for name, text in FIELD.findall(match[2])
        }
        if test.get("type_a", "f32") == test.get("type_b", "f32") == "f32":
            yield match[1], test


def write_cases(op: str, tests: list[Json], folder: Path) -> None:
    cases = []
    changes: Counter[str] = Counter()
    for number, test in enumerate(tests):
        notes: Notes = []
        case = CONVERTERS[op](test, notes)
        changes.update(notes)
        if case:
            cases.append({"name": f"case-{number}", **case})
    document = {"format": 1, "layout": "buffer", "cases": cases}
    (folder / f"ggml-{op.lower()}.json").write_text(json.dumps(document, indent=1))
    print(f"{op}: {len(cases)} of {len(tests)} cases")
    for note, count in changes.most_common():
        print(f"  {count:4} {note}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="receives one case file for each op")
    folder = parser.parse_args().folder

    tests: dict[str, list[Json]] = {}
    for op, test in listed_tests(sys.stdin):
        tests.setdefault(op, []).append(test)
    if not tests:
        parser.error("standard input lists no supported ADD, SOFT_MAX or MUL_MAT case")
    folder.mkdir(parents=True, exist_ok=True)
    for op, of_op in tests.items():
        write_cases(op, of_op, folder)


if __name__ == "__main__":
    main()
