#include "reference/bind.h"

#include <algorithm>

#include "reference/op.h"

namespace opgauge::reference {
namespace {

/// Runs `step`, and gives what it rejects a place.
template <class Step>
decltype(auto) at_key(size_t node, std::string_view key, std::string_view below, Step step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw BindError(node, fmt::format("{}{}", key, below), error.what());
  }
}

void reject_unknown_argument(const Argument& written, const Signature& signature) {
  if (std::ranges::count(signature.parameters, written.name, &Parameter::name) > 0) return;
  std::vector<std::string> names;
  std::ranges::transform(signature.parameters, std::back_inserter(names), &Parameter::name);
  reject("{}: {}", signature.name, unknown_name("argument", written.name, names));
}

ArgumentValue bound_argument(const Node& node, const Parameter& parameter, DType case_dtype) {
  const auto written = std::ranges::find(node.arguments, parameter.name, &Argument::name);
  if (written != node.arguments.end()) return coerce(written->value, parameter, case_dtype);
  require(parameter.default_value.has_value(), "{} needs the argument \"{}\" ({})", node.op,
          parameter.name, parameter.type_name);
  return *parameter.default_value;
}

void bind_arguments(Node& node, size_t position, const Signature& signature, DType case_dtype) {
  for (const Argument& written : node.arguments) {
    at_key(position, "/args/", written.name, [&] { reject_unknown_argument(written, signature); });
  }
  std::vector<Argument> bound;
  bound.reserve(signature.parameters.size());
  for (const Parameter& parameter : signature.parameters) {
    bound.push_back({parameter.name, at_key(position, "/args/", parameter.name, [&] {
                       return bound_argument(node, parameter, case_dtype);
                     })});
  }
  node.arguments = std::move(bound);
}

OutputTypes checked_output_types(const Op& op, const Call& call) {
  try {
    OutputTypes types = op.shape_rule(call);
    for (const TensorType& type : types) check_shape(type.shape);
    return types;
  } catch (const InputError& error) {
    reject("{}: {}", op.signature.name, error.what());
  }
}

void bind_outputs(Graph& graph, Node& node, const OutputTypes& types) {
  if (graph.outputs.empty()) {
    for (size_t i = 0; i < types.size(); ++i)
      node.outputs.push_back(graph.add({std::to_string(i)}));
    graph.outputs = node.outputs;
  }
  require(node.outputs.size() == types.size(), "{} gives {} outputs, but {} are named", node.op,
          types.size(), node.outputs.size());
  for (size_t i = 0; i < types.size(); ++i) graph[node.outputs[i]].type = types[i];
}

}  // namespace

void bind(Graph& graph, DType case_dtype, const DataSource& inputs) {
  const DataSource known = [&](ValueId id) { return graph.is_input(id) ? inputs(id) : Tensor(); };
  for (size_t position = 0; position < graph.nodes.size(); ++position) {
    Node& node = graph.nodes[position];
    const Op& op = *at_key(position, "/op", "", [&] { return &find_op(node.op); });
    node.op = op.signature.name;
    bind_arguments(node, position, op.signature, case_dtype);
    const OutputTypes types = at_key(position, "/args", "", [&] {
      return checked_output_types(op, Call(graph, node, known, kFloat32Arithmetic));
    });
    at_key(position, "/outputs", "", [&] { bind_outputs(graph, node, types); });
  }
}

}  // namespace opgauge::reference
