#include "harness/verdict/expectation.h"

#include <algorithm>

namespace opgauge {
namespace {

NodeTolerances tolerances_by_node(Tolerances& tolerances, DType dtype, Layout layout) {
  return [&tolerances, dtype, layout](const Node& node) -> const Tolerance& {
    return tolerances.of(node.op, dtype, layout);
  };
}

}  // namespace

Expectation::Expectation(const Case& source, Graph graph, std::vector<Tensor> inputs)
    : graph_(std::move(graph)),
      case_dtype_(source.dtype),
      fused_(source.fused),
      inputs_(std::move(inputs)) {}

GraphValues& Expectation::graph_values() {
  return graph_values_ ? *graph_values_ : graph_values_.emplace(graph_, inputs_);
}

Oracle& Expectation::last_node_oracle() {
  if (!last_node_oracle_) {
    const std::span nodes = graph_.nodes;
    last_node_oracle_.emplace(graph_, nodes.back(),
                              float_values(graph_, nodes.first(nodes.size() - 1), inputs_));
  }
  return *last_node_oracle_;
}

Oracle& Expectation::oracle(Tolerances& tolerances, Layout layout) {
  if (graph_.is_single_op()) return last_node_oracle();
  return graph_values().oracle(tolerances_by_node(tolerances, case_dtype_, layout));
}

const Tensor& Expectation::first_reference_output(Tolerances& tolerances, Layout layout) {
  if (!graph_.is_single_op() && !fused_) {
    return graph_values().in_float()[static_cast<size_t>(graph_.outputs[0])];
  }
  const Tolerance& tolerance = tolerances.of(graph_.nodes.back().op, case_dtype_, layout);
  return last_node_oracle().reference(tolerance)[0].value;
}

Tolerance Expectation::tolerance(Tolerances& tolerances, Layout layout) const {
  return tolerances.of(graph_.is_single_op() ? graph_.nodes[0].op : "graph", case_dtype_, layout);
}

std::vector<Tensor> Expectation::stored_reference_outputs() {
  return values_at(graph_values().in_float(), graph_.outputs);
}

bool Expectation::needs_trace(const Outputs& outputs, Tolerances& tolerances, Layout layout) {
  if (graph_.is_single_op()) return false;
  if (!fused_) return true;
  Judgement as_one_op = judge_last_node(outputs, tolerances, layout);
  if (as_one_op.failed()) return true;
  last_judged_ = {outputs, tolerances_in_use(tolerances, layout), std::move(as_one_op)};
  return false;
}

Judgement Expectation::judge_last_node(const Outputs& outputs, Tolerances& tolerances,
                                       Layout layout) {
  return judge_outputs(outputs.tensors, graph_, graph_.outputs, last_node_oracle(),
                       tolerances.of(graph_.nodes.back().op, case_dtype_, layout));
}

std::vector<Tolerance> Expectation::tolerances_in_use(Tolerances& tolerances, Layout layout) const {
  std::vector<Tolerance> in_use = {tolerance(tolerances, layout)};
  if (!graph_.is_single_op()) {
    std::ranges::transform(graph_.nodes, std::back_inserter(in_use),
                           tolerances_by_node(tolerances, case_dtype_, layout));
  }
  return in_use;
}

Judgement Expectation::judge(const Outputs& outputs, Tolerances& tolerances, Layout layout) {
  std::vector<Tolerance> in_use = tolerances_in_use(tolerances, layout);
  if (!last_judged_ || last_judged_->tolerances != in_use || last_judged_->outputs != outputs) {
    last_judged_ = {outputs, std::move(in_use), judge_anew(outputs, tolerances, layout)};
  }
  return last_judged_->judgement;
}

Judgement Expectation::judge_anew(const Outputs& outputs, Tolerances& tolerances, Layout layout) {
  if (graph_.is_single_op()) return judge_last_node(outputs, tolerances, layout);
  if (fused_ && outputs.trace.empty()) {
    Judgement as_one_op = judge_last_node(outputs, tolerances, layout);
    if (!as_one_op.failed()) return as_one_op;
  }
  const auto judge_whole = [&] {
    return judge_outputs(outputs.tensors, graph_, graph_.outputs, oracle(tolerances, layout),
                         tolerance(tolerances, layout));
  };
  if (outputs.trace.empty()) return judge_whole();

  Judgement by_node =
      judge_nodes(graph_, values_of_trace(graph_, inputs_, outputs.trace), graph_values(),
                  tolerances_by_node(tolerances, case_dtype_, layout));
  // If these very outputs came of nodes that were all within their bounds, nothing is at fault.
  if (by_node.failed() || agrees_with_trace(graph_, outputs)) return by_node;

  Judgement whole = judge_whole();
  if (whole.failed()) {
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

Judgement Expectation::judge_third_party(const std::vector<Tensor>& outputs) {
  // PyTorch's own float16 kernels round some intermediate values to float16.
  const bool has_float16 = std::ranges::any_of(
      graph_.values, [](const Value& value) { return value.type.dtype == DType::Float16; });
  Tolerances third_party({{.name = std::string(kRuleOfExpected),
                           .float16_arithmetic = has_float16,
                           .flushes_float32_subnormals = true,
                           .flushes_float16_subnormals = true}},
                         {});
  return judge_anew({outputs}, third_party, Layout::Buffer);
}

}  // namespace opgauge
