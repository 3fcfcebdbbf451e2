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
  Expectation(Graph graph, DType case_dtype, std::vector<Tensor> inputs);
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

  /// The reference's outputs in their own dtypes.
  std::vector<Tensor> stored_reference_outputs();

  Judgement judge(const Outputs& outputs, Tolerances& tolerances, Layout layout);

  /// Holds a third party's outputs against the reference, under no platform's rules.
  Judgement judge_third_party(const std::vector<Tensor>& outputs);

 private:
  GraphValues& graph_values();
  Judgement judge_single_op(const Outputs& outputs, const Tolerance& tolerance, Oracle& oracle);
  Judgement judge_nodes(const std::vector<Tensor>& trace, const NodeTolerances& tolerances);

  Graph graph_;
  DType case_dtype_;
  std::vector<Tensor> inputs_;
  std::optional<NodeOracle> node_oracle_;
  std::optional<GraphValues> graph_values_;

  /// Layouts mostly give the same bits, and it is quicker to see that than to judge them again.
  struct Judged {
    Outputs outputs;
    Tolerance tolerance;
    Judgement judgement;
  };
  std::optional<Judged> last_judged_;
};

}  // namespace opgauge
