#!/usr/bin/env python3
"""Writes the operators of the bundled suites into the case schema, for editors to complete."""

import re
import textwrap
from pathlib import Path

CASES = Path(__file__).resolve().parent.parent / "cases"


def main() -> None:
    suites = "".join(path.read_text(encoding="utf-8") for path in CASES.glob("suites/**/*.json"))
    names = sorted(set(re.findall(r'"op":\s*("[^"]+")', suites)))
    lines = textwrap.fill(", ".join(names), 100, initial_indent=" " * 8, subsequent_indent=" " * 8)
    schema = CASES / "case.schema.json"
    text = schema.read_text(encoding="utf-8")
    listed = re.sub(r'"examples": \[[^]]*]', f'"examples": [\n{lines}\n      ]', text)
    schema.write_text(listed, encoding="utf-8")


if __name__ == "__main__":
    main()
