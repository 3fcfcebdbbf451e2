// What outputs are held against. Estimates are computed when first asked for and then kept, so the
// layouts of a case share them, and a case that passes never pays for float64.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cases/graph.h"
#include "harness/verdict/tolerance.h"
#include "reference/estimate.h"

namespace opgauge {

class Oracle {
 public:
  virtual ~Oracle() = default;

  /// The FP32 reference, for each output.
  virtual const reference::Estimates& reference(const Tolerance& tolerance) = 0;

  /// The same in float64. An element within the bound of this is right, whatever FP32 says.
  virtual const reference::Estimates& arbiter(const Tolerance& tolerance) = 0;

  /// The reference on inputs whose subnormals are zero; null if the tolerance allows no flushing
  /// that would change an input.
  virtual const reference::Estimates* flushed(const Tolerance& /*tolerance*/) { return nullptr; }

  /// The input elements behind an element of an output, where there are only a few.
  virtual std::vector<std::pair<std::string, double>> inputs_at(const Shape& /*index*/) const {
    return {};
  }
};

/// For one node, on given inputs.
class NodeOracle : public Oracle {
 public:
  /// `values` holds, by id, the data of at least the node's inputs. The graph must outlive this.
  NodeOracle(const Graph& graph, const Node& node, std::vector<Tensor> values);

  const reference::Estimates& reference(const Tolerance& tolerance) override;
  const reference::Estimates& arbiter(const Tolerance& tolerance) override;
  const reference::Estimates* flushed(const Tolerance& tolerance) override;
  std::vector<std::pair<std::string, double>> inputs_at(const Shape& index) const override;

 private:
  const Graph& graph_;
  const Node& node_;
  std::vector<Tensor> values_;

  /// By whether the bounds are for float16 arithmetic.
  std::array<std::optional<reference::Estimates>, 2> references_;
  std::array<std::optional<reference::Estimates>, 2> arbiters_;
  std::map<std::array<bool, 3>, std::optional<reference::Estimates>> flushed_;
};

/// `tensor` with zeros in place of its subnormal values.
Tensor flush_subnormals(const Tensor& tensor);

}  // namespace opgauge
