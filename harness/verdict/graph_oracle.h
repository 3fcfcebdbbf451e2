// A whole graph's outputs, with a bound that stays useful at depth. Worst-case bounds multiply from
// node to node and soon admit anything, so this one is measured instead: a delegate may be a few
// times as far from float64 as the FP32 reference is, when the reference errs as Vulkan permits.
#pragma once

#include <functional>
#include <list>
#include <vector>

#include "harness/verdict/oracle.h"

namespace opgauge {

/// The tolerance of a node's op.
using NodeTolerances = std::function<const Tolerance&(const Node&)>;

/// Those of a graph's values, which are by id, that `ids` name.
std::vector<Tensor> values_at(const std::vector<Tensor>& values, std::span<const ValueId> ids);

/// The inputs and what the FP32 reference makes of them in `nodes`, the graph's first ones, by id.
std::vector<Tensor> float_values(const Graph& graph, std::span<const Node> nodes,
                                 std::vector<Tensor> inputs);

/// Every value of a graph, by id, as the reference computes it from the inputs.
class GraphValues {
 public:
  /// The graph must outlive this.
  GraphValues(const Graph& graph, std::vector<Tensor> inputs);

  /// Each value is rounded to its dtype, as a delegate stores it.
  const std::vector<Tensor>& in_float() const { return in_float_; }
  const std::vector<Tensor>& in_double() const { return in_double_; }

  /// For the graph's outputs, end to end.
  Oracle& oracle(const NodeTolerances& tolerances);

 private:
  struct EndToEnd : Oracle {
    std::vector<std::pair<float, bool>> scale_and_arithmetic_by_node;
    reference::Estimates in_float;
    reference::Estimates in_double;

    const reference::Estimates& reference(const Tolerance& /*tolerance*/) override {
      return in_float;
    }
    const reference::Estimates& arbiter(const Tolerance& /*tolerance*/) override {
      return in_double;
    }
  };

  const Graph& graph_;
  std::vector<Tensor> in_float_;
  std::vector<Tensor> in_double_;
  std::list<EndToEnd> oracles_;
};

/// RMS error over RMS value, on the elements that are finite in both.
double drift(const Tensor& values, const Tensor& exact);

}  // namespace opgauge
