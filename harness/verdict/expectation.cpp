#include "harness/verdict/expectation.h"

#include <algorithm>

#include "cases/error.h"

namespace opgauge {
namespace {

NodeTolerances tolerances_by_node(Tolerances& tolerances, DType dtype, Layout layout) {
  return [&tolerances, dtype, layout](const Node& node) -> const Tolerance& {
    return tolerances.of(node.op, dtype, layout);
  };
}

/// Whether the plain build gave the very bits that the traced one did.
bool agrees_with_trace(const Graph& graph, const Outputs& outputs) {
  const std::vector<ValueId> traced = traced_graph(graph).outputs;
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    const auto position = std::ranges::find(traced, graph.outputs[i]) - traced.begin();
    if (outputs.tensors[i] != outputs.trace[position]) return false;
  }
  return true;
}

}  // namespace

Graph traced_graph(const Graph& graph) {
  Graph traced = graph;
  traced.outputs.clear();
  for (const Node& node : graph.nodes) {
    traced.outputs.insert(traced.outputs.end(), node.outputs.begin(), node.outputs.end());
  }
  return traced;
}

Expectation::Expectation(Graph graph, DType case_dtype, std::vector<Tensor> inputs)
    : graph_(std::move(graph)), case_dtype_(case_dtype), inputs_(std::move(inputs)) {}

bool Expectation::is_single_op() const {
  return graph_.nodes.size() == 1 && graph_.nodes[0].outputs == graph_.outputs;
}

GraphValues& Expectation::graph_values() {
  return graph_values_ ? *graph_values_ : graph_values_.emplace(graph_, inputs_);
}

Oracle& Expectation::oracle(Tolerances& tolerances, Layout layout) {
  if (!is_single_op()) {
    return graph_values().oracle(tolerances_by_node(tolerances, case_dtype_, layout));
  }
  return node_oracle_ ? *node_oracle_ : node_oracle_.emplace(graph_, graph_.nodes[0], inputs_);
}

Tolerance Expectation::tolerance(Tolerances& tolerances, Layout layout) const {
  return tolerances.of(is_single_op() ? graph_.nodes[0].op : "graph", case_dtype_, layout);
}

std::vector<Tensor> Expectation::stored_reference_outputs() {
  std::vector<Tensor> outputs;
  for (const ValueId id : graph_.outputs) {
    outputs.push_back(graph_values().in_float()[static_cast<size_t>(id)]);
  }
  return outputs;
}

Judgement Expectation::judge_single_op(const Outputs& outputs, const Tolerance& tolerance,
                                       Oracle& oracle) {
  if (!last_judged_ || last_judged_->tolerance != tolerance || last_judged_->outputs != outputs) {
    last_judged_ = {outputs, tolerance,
                    judge_outputs(outputs.tensors, graph_, graph_.outputs, oracle, tolerance)};
  }
  return last_judged_->judgement;
}

Judgement Expectation::judge(const Outputs& outputs, Tolerances& tolerances, Layout layout) {
  Oracle& of_outputs = oracle(tolerances, layout);
  if (is_single_op()) return judge_single_op(outputs, tolerance(tolerances, layout), of_outputs);
  Judgement whole = judge_outputs(outputs.tensors, graph_, graph_.outputs, of_outputs,
                                  tolerance(tolerances, layout));
  if (outputs.trace.empty()) return whole;

  Judgement by_node =
      judge_nodes(outputs.trace, tolerances_by_node(tolerances, case_dtype_, layout));
  if (by_node.failed()) return by_node;
  if (whole.failed()) {
    // These very outputs came of nodes that were all within their bounds, so nothing is at fault.
    if (agrees_with_trace(graph_, outputs)) return by_node;
    whole.details.likely_cause = "wrong only as a whole graph";
    whole.message +=
        "; each node is right when its output is kept, so suspect a barrier, reused "
        "memory or fused nodes";
  }
  std::vector<NodeError> nodes = by_node.details.nodes;
  whole.include(std::move(by_node));
  whole.details.nodes = std::move(nodes);
  return whole;
}

Judgement Expectation::judge_nodes(const std::vector<Tensor>& trace,
                                   const NodeTolerances& tolerances) {
  std::vector<Tensor> values = inputs_;
  values.resize(graph_.values.size());
  std::span<const Tensor> remaining = trace;
  std::vector<NodeError> nodes;
  Judgement all;
  for (const Node& node : graph_.nodes) {
    const auto given = remaining.first(node.outputs.size());
    remaining = remaining.subspan(given.size());
    const std::string& name = graph_[node.outputs[0]].name;

    NodeOracle oracle(graph_, node, values);
    Judgement own;
    try {
      own = judge_outputs(given, graph_, node.outputs, oracle, tolerances(node));
    } catch (const InputError&) {
      // An earlier node's wrong result is not a valid input here, such as an index out of range.
      if (all.failed()) break;
      throw;
    }
    const bool has_right_types = !own.failed() || own.details.output.has_value();
    NodeError& error = nodes.emplace_back(NodeError{name, node.op, own.error_ratio});
    if (own.failed()) {
      own.message = fmt::format("first at node {}, \"{}\" ({}): {}", nodes.size() - 1, name,
                                node.op, own.message);
    }
    all.include(std::move(own));
    if (!has_right_types) break;

    const auto first = static_cast<size_t>(node.outputs[0]);
    const Tensor& exact = graph_values().in_double()[first];
    error.delegate_drift = drift(given[0], exact);
    error.reference_drift = drift(graph_values().in_float()[first], exact);
    for (size_t i = 0; i < given.size(); ++i)
      values[static_cast<size_t>(node.outputs[i])] = given[i];
  }
  all.details.nodes = std::move(nodes);
  return all;
}

Judgement Expectation::judge_third_party(const std::vector<Tensor>& outputs) {
  // PyTorch's own float16 kernels round some intermediate values to float16.
  const bool has_float16 = std::ranges::any_of(
      graph_.values, [](const Value& value) { return value.type.dtype == DType::Float16; });
  Tolerances third_party({{.name = "expected",
                           .float16_arithmetic = has_float16,
                           .flushes_float32_subnormals = true,
                           .flushes_float16_subnormals = true}},
                         {});
  return judge({outputs}, third_party, Layout::Buffer);
}

}  // namespace opgauge
