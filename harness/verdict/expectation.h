// What one run of a case must give: the bound graph, its inputs, and the reference's results. It
// judges single ops and graphs alike, for any number of layouts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"
#include "harness/verdict/graph_oracle.h"
#include "harness/verdict/judgement.h"
#include "harness/verdict/tolerances.h"

namespace opgauge {

/// What a delegate gave on one run.
struct Outputs {
  std::vector<Tensor> tensors;

  /// Of a graph's traced build: every computed value, in the order of the nodes. Empty otherwise.
  std::vector<Tensor> trace;

  bool operator==(const Outputs&) const = default;
};

/// `graph` with every computed value as an output.
Graph traced_graph(const Graph& graph);

class Expectation {
 public:
  /// `graph` is that of `source`, with this run's shapes.
  Expectation(const Case& source, Graph graph, std::vector<Tensor> inputs);
  Expectation(const Expectation&) = delete;
  Expectation& operator=(const Expectation&) = delete;

  const Graph& graph() const { return graph_; }
  const std::vector<Tensor>& inputs() const { return inputs_; }

  /// Whether the graph's outputs are those of its only node, whose own bounds then serve.
  bool is_single_op() const;

  /// For the graph's outputs.
  Oracle& oracle(Tolerances& tolerances, Layout layout);

  /// The tolerance by which the graph's outputs are judged.
  Tolerance tolerance(Tolerances& tolerances, Layout layout) const;

  /// The reference's first output. This computes what judging a right result will need.
  const Tensor& prepare(Tolerances& tolerances, Layout layout);

  /// Whether these outputs, which have no trace yet, leave open if every node is right.
  bool needs_trace(const Outputs& outputs, Tolerances& tolerances, Layout layout);

  /// The reference's outputs in their own dtypes.
  std::vector<Tensor> stored_reference_outputs();

  Judgement judge(const Outputs& outputs, Tolerances& tolerances, Layout layout);

  /// Holds a third party's outputs against the reference, under no platform's rules.
  Judgement judge_third_party(const std::vector<Tensor>& outputs);

 private:
  GraphValues& graph_values();
  Oracle& last_node_oracle();
  Judgement judge_anew(const Outputs& outputs, Tolerances& tolerances, Layout layout);
  Judgement judge_last_node(const Outputs& outputs, Tolerances& tolerances, Layout layout);
  Judgement judge_nodes(const std::vector<Tensor>& trace, const NodeTolerances& tolerances);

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
