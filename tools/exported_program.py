"""A `torch.export` program as opgauge's nodes, with the value of every tensor in it."""

import math
import operator
from dataclasses import dataclass, field
from typing import Any

import torch

Json = dict[str, Any]

DTYPES = {"float32", "float16", "int32", "int64", "int8", "uint8", "bool"}

# Ops that mean the same as one of opgauge's, with the same arguments.
SYNONYMS = {
    "aten.alias.default": "aten.clone.default",
    "aten.expand.default": "aten.expand_copy.default",
    "aten.split_with_sizes.default": "aten.split_with_sizes_copy.default",
    "aten.squeeze.dims": "aten.squeeze_copy.dims",
    "aten.unfold.default": "aten.unfold_copy.default",
    "aten.unsqueeze.default": "aten.unsqueeze_copy.default",
    "aten.view.default": "aten.view_copy.default",
    **{f"aten.{name}.Scalar": f"aten.{name}.Tensor" for name in ("add", "sub", "mul", "div")},
}

# Where and how a tensor is stored, which a case does not say.
PLACEMENT_ARGUMENTS = {"layout", "device", "pin_memory", "memory_format", "non_blocking"}


def dtype_name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def tensor_parameters(schema: str) -> tuple[str, set[str]]:
    """The op of one line of `opgauge ops --schemas`, and its parameters that are one tensor."""
    op, _, parameters = schema.partition("(")
    words = (parameter.split() for parameter in parameters.rstrip(")").split(", "))
    return op, {word[1].partition("=")[0] for word in words if word[0] in ("Tensor", "Tensor?")}


@dataclass
class CaseNode:
    op: str
    outputs: list[str]
    args: Json = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)


class TracedProgram:
    """Decomposes the program as far as opgauge needs, and runs it on its example inputs."""

    def __init__(self, program: Any, schemas: list[str]) -> None:
        self.nodes: list[CaseNode] = []
        self.values: dict[str, torch.Tensor] = {}
        self.constants: set[str] = set()
        self.inexpressible: list[str] = []
        self._tensor_parameters = dict(map(tensor_parameters, schemas))
        self._names: dict[Any, str] = {}

        if program.example_inputs is None:
            raise ValueError("the program was saved without example inputs")
        table = torch.export.default_decompositions()
        for op in [op for op in table if str(op) in self._tensor_parameters]:
            del table[op]
        core = program.run_decompositions(table)

        interpreter = torch.fx.Interpreter(core.graph_module, garbage_collect_values=False)
        with torch.no_grad():
            interpreter.run(*self._inputs(core, program.example_inputs))
        for node in core.graph.nodes:
            self._add(node, interpreter.env[node])

        computed = {name for node in self.nodes for name in node.outputs}
        results = (self._names.get(node) for node in core.graph.output_node().all_input_nodes)
        self.outputs = [name for name in results if name is not None and name in computed]

    def _inputs(self, program: Any, examples: Any) -> list[Any]:
        given = iter(torch.utils._pytree.tree_leaves(examples))
        weights = program.state_dict | program.constants
        specs = program.graph_signature.input_specs
        self.constants = {spec.arg.name for spec in specs if spec.target is not None}
        return [next(given) if spec.target is None else weights[spec.target] for spec in specs]

    def _add(self, node: Any, value: Any) -> None:
        if node.target is operator.getitem:
            self._names[node] = f"{node.args[0].name}.{node.args[1]}"
            return
        if node.op == "output" or value is None:
            return
        self._names[node] = node.name
        is_list = isinstance(value, list | tuple)
        outputs = (
            {f"{node.name}.{i}": v for i, v in enumerate(value)} if is_list else {node.name: value}
        )
        self.values |= outputs
        if node.op == "call_function" and not isinstance(value, bool | int | float):
            self._add_call(node, list(outputs))

    def _add_call(self, node: Any, outputs: list[str]) -> None:
        op = SYNONYMS.get(str(node.target), str(node.target))
        if op not in self._tensor_parameters:
            self.inexpressible.append(op)
            return
        made = CaseNode(op, outputs)
        names = (argument.name for argument in node.target._schema.arguments)
        for name, value in (dict(zip(names, node.args, strict=False)) | node.kwargs).items():
            if name in self._tensor_parameters[op] and isinstance(value, bool | int | float):
                made.args[name] = self._operand(self._number(f"{node.name}.{name}", value), made)
            elif name not in PLACEMENT_ARGUMENTS:
                made.args[name] = self._argument(value, made)

        foreign = {dtype_name(self.values[name].dtype) for name in made.inputs + outputs} - DTYPES
        if foreign:
            self.inexpressible.append(f"{op} in {', '.join(sorted(foreign))}")
        else:
            self.nodes.append(made)

    def _number(self, name: str, value: float) -> str:
        """A rank-0 tensor takes part in promotion as a number does."""
        self.values[name] = torch.tensor(value)
        self.constants.add(name)
        return name

    def _operand(self, name: str, made: CaseNode) -> Any:
        # With dynamic shapes a size is a value too; the case takes the example's.
        if not isinstance(self.values[name], torch.Tensor):
            return self.values[name]
        made.inputs.append(name)
        return f"${name}"

    def _argument(self, value: Any, made: CaseNode) -> Any:
        if isinstance(value, torch.fx.Node):
            return self._operand(self._names[value], made)
        if isinstance(value, list | tuple):
            return [self._argument(item, made) for item in value]
        if isinstance(value, torch.dtype):
            return dtype_name(value)
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value
