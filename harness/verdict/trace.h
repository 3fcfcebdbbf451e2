// A graph's second build, which keeps every value, so that each node can be judged on the inputs
// that the delegate really gave it.
#pragma once

#include <vector>

#include "harness/verdict/graph_oracle.h"
#include "harness/verdict/judgement.h"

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

/// The inputs and the traced values, by id.
std::vector<Tensor> values_of_trace(const Graph& graph, std::vector<Tensor> inputs,
                                    const std::vector<Tensor>& trace);

/// Whether the plain build gave the very bits that the traced one did.
bool agrees_with_trace(const Graph& graph, const Outputs& outputs);

/// `values` are those of a trace. A failure names the first node at fault, and the details list
/// each node's error and its drift from `right`.
Judgement judge_nodes(const Graph& graph, const std::vector<Tensor>& values,
                      const GraphValues& right, const NodeTolerances& tolerances);

}  // namespace opgauge
