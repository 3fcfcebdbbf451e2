#include "harness/mutate/peers.h"

#include <algorithm>
#include <cmath>

#include "harness/pattern.h"
#include "reference/op.h"

namespace opgauge::mutate {
namespace {

/// Calls `visit` with each pair of finite elements. False if another pair differs.
template <class Visit>
bool for_finite_pairs(const Tensor& actual, const Tensor& expected, Visit visit) {
  const Tensor left = actual.to(DType::Float32);
  const Tensor right = expected.to(DType::Float32);
  return std::ranges::equal(left.elements<float>(), right.elements<float>(), [&](float x, float y) {
    if (!std::isfinite(x) || !std::isfinite(y)) return x == y || (std::isnan(x) && std::isnan(y));
    visit(double{x}, double{y});
    return true;
  });
}

bool all_close(const Tensor& actual, const Tensor& expected, double relative, double absolute) {
  bool close = true;
  const auto compare = [&](double x, double y) {
    close = close && std::abs(x - y) <= absolute + relative * std::abs(y);
  };
  return for_finite_pairs(actual, expected, compare) && close;
}

bool executorch_agrees(const Case& /*bound*/, const Tensor& actual, const Tensor& expected) {
  const double tolerance = actual.dtype() == DType::Float16 ? 1e-2 : 1e-5;
  return all_close(actual, expected, tolerance, tolerance);
}

bool torch_agrees(const Case& /*bound*/, const Tensor& actual, const Tensor& expected) {
  return all_close(actual, expected, actual.dtype() == DType::Float16 ? 1e-3 : 1.3e-6, 1e-5);
}

Fill llama_fill(const Case& bound) {
  const bool is_unary = !bound.written_as_graph && bound.graph.input_count == 1 &&
                        reference::find_op(bound.op()).pointwise;
  const double high = is_unary ? 150 : 1;
  return {"uniform", {-high, high}};
}

bool llama_agrees(const Case& bound, const Tensor& actual, const Tensor& expected) {
  const auto has_op = [&](const std::vector<std::string>& patterns) {
    return std::ranges::any_of(bound.graph.nodes,
                               [&](const Node& node) { return matches_any(patterns, node.op); });
  };
  const double limit = has_op({"*mm.*", "*.linear*", "*conv*", "*attention*", "*sdpa*"}) ? 5e-4
                       : has_op({"*softmax*"})                                           ? 1e-6
                                                                                         : 1e-7;
  double error = 0;
  double energy = 0;
  const auto add = [&](double x, double y) {
    error += (x - y) * (x - y);
    energy += y * y;
  };
  return for_finite_pairs(actual, expected, add) && error <= limit * energy;
}

}  // namespace

Case Peer::version_of(Case bound) const {
  for (TensorSource& input : bound.inputs) {
    if (is_floating(input.type.dtype)) input.data = fill(bound);
  }
  return bound;
}

bool Peer::accepts(const Case& bound, const Tensor& actual, const Tensor& expected) const {
  if (actual == expected) return true;
  return actual.type() == expected.type() && is_floating(actual.dtype()) &&
         floats_agree(bound, actual, expected);
}

const std::array<Peer, kPeerCount>& peers() {
  static constexpr std::array<Peer, kPeerCount> kPeers = {{
      {"executorch",
       [](const Case&) {
         return Fill{"uniform", {0, 1}};
       },
       executorch_agrees},
      {"llama.cpp", llama_fill, llama_agrees},
      {"assert_close",
       [](const Case&) {
         return Fill{"uniform", {-9, 9}};
       },
       torch_agrees},
  }};
  return kPeers;
}

}  // namespace opgauge::mutate
