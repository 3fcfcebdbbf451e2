#include "harness/explain/explain.h"

#include <algorithm>

#include <fmt/core.h>

#include "harness/edits/case_edits.h"
#include "harness/explain/examine.h"
#include "harness/runner/performance.h"

namespace opgauge {
namespace {

/// Narrows a case down to one run, one node and one output: the first at fault, or else the
/// furthest off.
class Inquest {
 public:
  Inquest(const Case& bound, const Bench& bench)
      : case_(bound),
        bench_(bench),
        layout_(bound.layouts.front()),
        script_(bound, bench.config),
        tolerances_(bench.rules, bench.config.platform(bench.delegate.device())) {}

  Explanation conduct() {
    found_.result = bench_.judge(case_);
    const Status status = found_.result.status;
    if (found_.result.rule == kRuleOfExpected) return std::move(found_);
    if (found_.result.error_ratio) examine_runs();
    if (status == Status::Flaky) {
      found_.causes.push_back({Cause::DiffersFromRunToRun,
                               "the same inputs gave other results on a second run: suspect a "
                               "race, or memory that was never set"});
    } else if (fails_the_run(status) && script_.size() > 1) {
      try_without_resizing();
    }
    return std::move(found_);
  }

 private:
  /// The position of the first above 1, or else of the largest.
  static size_t first_at_fault(const std::vector<double>& ratios) {
    const auto failed = std::ranges::find_if(ratios, [](double ratio) { return !(ratio <= 1); });
    return (failed != ratios.end() ? failed : std::ranges::max_element(ratios)) - ratios.begin();
  }

  void examine_runs() {
    std::vector<Outputs> outputs;
    try {
      outputs = Performance(bench_.delegate, script_, layout_).finish(tolerances_);
    } catch (const std::exception& error) {
      found_.hint = fmt::format("the case ran at first, but not again: {}", error.what());
      return;
    }
    std::vector<Judgement> judgements;
    std::vector<double> ratios;
    for (size_t run = 0; run < script_.size(); ++run) {
      judgements.push_back(script_[run].judge(outputs[run], tolerances_, layout_));
      ratios.push_back(judgements.back().error_ratio);
    }
    const size_t run = first_at_fault(ratios);
    found_.subject = script_.describe_failure(run, outputs[run], "");
    examine_run(run, outputs[run], judgements[run]);
  }

  void examine_run(size_t run, const Outputs& outputs, const Judgement& judgement) {
    Expectation& expectation = script_[run];
    const Graph& graph = expectation.graph();
    std::vector<double> ratios;
    for (const NodeError& node : judgement.details.nodes) ratios.push_back(node.error_ratio);
    if (!ratios.empty()) {
      const size_t node = first_at_fault(ratios);
      if (!judgement.failed() || ratios[node] > 1) return examine_node(run, node, outputs.trace);
    }
    const bool is_single = graph.is_single_op();
    if (!is_single) found_.subject += "the whole graph's ";
    examine_outputs(
        {graph, is_single ? graph.nodes.data() : nullptr, expectation.inputs(), case_.dtype},
        graph.outputs, outputs.tensors, expectation.oracle(tolerances_, layout_),
        expectation.tolerance(tolerances_, layout_));
    if (!ratios.empty()) {
      found_.causes.push_back({Cause::LeftByOtherNodes,
                               "each node is right when its output is kept: suspect a barrier, "
                               "reused memory or fused nodes"});
    }
  }

  void examine_node(size_t run, size_t position, const std::vector<Tensor>& trace) {
    const Graph& graph = script_[run].graph();
    const Node& node = graph.nodes[position];
    const std::vector<Tensor> values = values_of_trace(graph, script_[run].inputs(), trace);
    const std::vector<Tensor> given = values_at(values, node.outputs);

    found_.subject +=
        fmt::format("node {} ({}), on the delegate's own inputs: ", position, node.op);
    NodeOracle oracle(graph, node, values);
    examine_outputs({graph, &node, values, case_.dtype}, node.outputs, given, oracle,
                    tolerances_.of(node.op, case_.dtype, layout_));
    if (found_.result.status != Status::Fail || run > 0) return;

    std::vector<bool> kept(graph.nodes.size());
    kept[position] = true;
    const Case alone = with_nodes(run_as_case(script_, run), kept, [&](ValueId id) {
      return inline_source(values[static_cast<size_t>(id)]);
    });
    if (bench_.judge(alone).status != Status::Pass) return;
    found_.causes.push_back(
        {Cause::LeftByOtherNodes,
         "the node is right alone, on the same inputs: suspect what other nodes "
         "leave in padding or in shared memory"});
  }

  void examine_outputs(const Computation& computation, const std::vector<ValueId>& ids,
                       const std::vector<Tensor>& given, Oracle& oracle,
                       const Tolerance& tolerance) {
    std::vector<double> ratios;
    for (size_t i = 0; i < ids.size(); ++i) {
      ratios.push_back(
          judge_output(given[i], computation.graph[ids[i]].type, i, oracle, tolerance).error_ratio);
    }
    const size_t position = first_at_fault(ratios);
    const Value& value = computation.graph[ids[position]];
    const Layout layout = value.layout.value_or(layout_);
    found_.subject +=
        fmt::format("output \"{}\", {}, {}", value.name, describe(value.type), name_of(layout));
    if (!given[position] || given[position].type() != value.type) return;
    examine(Evidence(computation, position, given[position], layout, oracle, tolerance), oracle,
            found_);
  }

  void try_without_resizing() {
    for (size_t run = 0; run < script_.size(); ++run) {
      if (bench_.judge(run_as_case(script_, run)).status != Status::Pass) return;
    }
    found_.causes.push_back({Cause::StaleSize,
                             "each run is right in a graph that is built for it: something stays "
                             "as it was before the resize"});
  }

  const Case& case_;
  const Bench& bench_;
  Layout layout_;
  Script script_;
  Tolerances tolerances_;
  Explanation found_;
};

}  // namespace

Explanation explain(const Case& bound, const Bench& bench) {
  return Inquest(bound, bench).conduct();
}

}  // namespace opgauge
