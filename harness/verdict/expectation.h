// What one run of a case must give: the bound graph, its inputs, and the reference's results. It
// judges single ops and graphs alike, for any number of layouts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"
#include "harness/verdict/tolerances.h"
#include "harness/verdict/trace.h"

namespace opgauge {

class Expectation {
 public:
  /// `graph` is that of `source`, with this run's shapes.
  Expectation(const Case& source, Graph graph, std::vector<Tensor> inputs);
  Expectation(const Expectation&) = delete;
  Expectation& operator=(const Expectation&) = delete;

  const Graph& graph() const { return graph_; }
  const std::vector<Tensor>& inputs() const { return inputs_; }

  /// For the graph's outputs.
  Oracle& oracle(Tolerances& tolerances, Layout layout);

  /// The tolerance by which the graph's outputs are judged.
  Tolerance tolerance(Tolerances& tolerances, Layout layout) const;

  /// The first call computes all that judging a right result will need.
  const Tensor& first_reference_output(Tolerances& tolerances, Layout layout);

  /// Whether these outputs, which have no trace yet, leave open if every node is right.
  bool needs_trace(const Outputs& outputs, Tolerances& tolerances, Layout layout);

  /// The reference's outputs in their own dtypes.
  std::vector<Tensor> stored_reference_outputs();

  /// A single op by its own bounds. A graph node by node if it has a trace, and end to end if it
  /// has none or the two builds differ.
  Judgement judge(const Outputs& outputs, Tolerances& tolerances, Layout layout);

  /// Holds a third party's outputs against the reference, under no platform's rules.
  Judgement judge_third_party(const std::vector<Tensor>& outputs);

 private:
  GraphValues& graph_values();
  Oracle& last_node_oracle();
  std::vector<Tolerance> tolerances_in_use(Tolerances& tolerances, Layout layout) const;
  Judgement judge_anew(const Outputs& outputs, Tolerances& tolerances, Layout layout);
  Judgement judge_last_node(const Outputs& outputs, Tolerances& tolerances, Layout layout);

  Graph graph_;
  DType case_dtype_;
  bool fused_;
  std::vector<Tensor> inputs_;
  std::optional<NodeOracle> last_node_oracle_;
  std::optional<GraphValues> graph_values_;

  /// Layouts mostly give the same bits, and it is quicker to see that than to judge them again.
  struct Judged {
    Outputs outputs;
    std::vector<Tolerance> tolerances;
    Judgement judgement;
  };
  std::optional<Judged> last_judged_;
};

}  // namespace opgauge
