#include "harness/verdict/trace.h"

#include <algorithm>

#include "cases/error.h"

namespace opgauge {

Graph traced_graph(const Graph& graph) {
  Graph traced = graph;
  traced.outputs.clear();
  for (const Node& node : graph.nodes) {
    traced.outputs.insert(traced.outputs.end(), node.outputs.begin(), node.outputs.end());
  }
  return traced;
}

std::vector<Tensor> values_of_trace(const Graph& graph, std::vector<Tensor> inputs,
                                    const std::vector<Tensor>& trace) {
  inputs.resize(graph.values.size());
  auto traced = trace.begin();
  for (const Node& node : graph.nodes) {
    for (const ValueId id : node.outputs) inputs[static_cast<size_t>(id)] = *traced++;
  }
  return inputs;
}

bool agrees_with_trace(const Graph& graph, const Outputs& outputs) {
  return values_at(values_of_trace(graph, {}, outputs.trace), graph.outputs) == outputs.tensors;
}

Judgement judge_nodes(const Graph& graph, const std::vector<Tensor>& values,
                      const GraphValues& right, const NodeTolerances& tolerances) {
  std::vector<NodeError> nodes;
  Judgement all;
  for (const Node& node : graph.nodes) {
    const std::vector<Tensor> given = values_at(values, node.outputs);
    const std::string& name = graph[node.outputs[0]].name;

    NodeOracle oracle(graph, node, values);
    Judgement own;
    try {
      own = judge_outputs(given, graph, node.outputs, oracle, tolerances(node));
    } catch (const InputError&) {
      // An earlier node's wrong result is not a valid input here, such as an index out of range.
      if (all.failed()) break;
      throw;
    }
    const auto has_right_type = [&](ValueId id) {
      const Tensor& value = values[static_cast<size_t>(id)];
      return value && value.type() == graph[id].type;
    };
    NodeError& error = nodes.emplace_back(NodeError{name, node.op, own.error_ratio});
    if (own.failed()) {
      own.message = fmt::format("first at node {}, \"{}\" ({}): {}", nodes.size() - 1, name,
                                node.op, own.message);
    }
    all.include(std::move(own));
    if (!std::ranges::all_of(node.outputs, has_right_type)) break;

    const auto first = static_cast<size_t>(node.outputs[0]);
    error.delegate_drift = drift(given[0], right.in_double()[first]);
    error.reference_drift = drift(right.in_float()[first], right.in_double()[first]);
  }
  all.details.nodes = std::move(nodes);
  return all;
}

}  // namespace opgauge
