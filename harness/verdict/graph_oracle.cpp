#include "harness/verdict/graph_oracle.h"

#include <algorithm>
#include <cmath>

#include "cases/error.h"
#include "cases/fill.h"
#include "reference/evaluate.h"

namespace opgauge {
namespace {

using reference::Estimate;
using reference::Estimates;
using reference::Scalar;

/// How many times the reference's distance from float64 a delegate's may be.
constexpr double kDistanceFactor = 4;

/// Computes the values of `nodes` from the inputs at the front of `values`. `store` makes each
/// value of its estimate.
template <class Store>
void run_chain(const Graph& graph, std::span<const Node> nodes, std::vector<Tensor>& values,
               Scalar scalar, const NodeTolerances& tolerances, Store store) {
  values.resize(graph.values.size());
  for (const Node& node : nodes) {
    const Tolerance& tolerance = tolerances(node);
    const Estimates estimates = evaluate(graph, node, values, scalar, tolerance.precision());
    for (size_t i = 0; i < estimates.size(); ++i) {
      values[static_cast<size_t>(node.outputs[i])] =
          store(node.outputs[i], estimates[i], tolerance);
    }
  }
}

const Tolerance& plain_tolerance(const Node& /*node*/) {
  static const Tolerance plain;
  return plain;
}

float usable_bound(const Estimate& estimate, int64_t flat) {
  const float bound = estimate.bound ? estimate.bound.elements<float>()[flat] : 0;
  return std::isfinite(bound) ? std::max(bound, 0.0F) : 0;
}

/// The estimate with each element moved, up or down at random, by the error that is typical of a
/// kernel at the edge of its bound.
Tensor nudged(const Estimate& estimate, float scale, uint64_t stream) {
  if (!estimate.bound) return estimate.value;
  const Tensor values = estimate.value.to(DType::Float64);
  Tensor moved =
      generate({"choice", {-1, 1}}, {DType::Float32, values.shape()}, stream).to(DType::Float64);
  const double reach = is_floating(estimate.value.dtype()) ? scale * estimate.spread : 1;
  for (int64_t i = 0; i < moved.count(); ++i) {
    double& element = moved.elements<double>()[i];
    element = values.elements<double>()[i] + element * reach * usable_bound(estimate, i);
  }
  return moved;
}

/// For each element, the furthest that any of `runs` is from `exact`; zero where that is not
/// finite.
std::vector<double> distances(std::initializer_list<Tensor> runs, const Tensor& exact) {
  const Tensor target = exact.to(DType::Float64);
  std::vector<double> furthest(exact.count());
  for (const Tensor& run : runs) {
    const Tensor values = run.to(DType::Float64);
    for (size_t i = 0; i < furthest.size(); ++i) {
      const double distance = std::abs(values.elements<double>()[i] - target.elements<double>()[i]);
      if (std::isfinite(distance)) furthest[i] = std::max(furthest[i], distance);
    }
  }
  return furthest;
}

/// No element may be further off than the factor times the largest distance, and the RMS error no
/// more than the factor times the RMS distance. The last node's own bound covers an output that is
/// too small to sample distances.
Estimate measured_estimate(const Tensor& value, const std::vector<double>& distance,
                           const Estimate& of_last_node) {
  const double largest = distance.empty() ? 0 : std::ranges::max(distance);
  Estimate estimate{value, Tensor(DType::Float32, value.shape())};
  double squares = 0;
  for (int64_t i = 0; i < value.count(); ++i) {
    const double bound = kDistanceFactor * largest + usable_bound(of_last_node, i);
    estimate.bound.elements<float>()[i] = static_cast<float>(bound);
    if (bound > 0) squares += std::pow(kDistanceFactor * distance[i] / bound, 2);
  }
  if (squares > 0) estimate.spread = std::sqrt(squares / static_cast<double>(value.count()));
  return estimate;
}

}  // namespace

std::vector<Tensor> values_at(const std::vector<Tensor>& values, std::span<const ValueId> ids) {
  std::vector<Tensor> named;
  named.reserve(ids.size());
  for (const ValueId id : ids) named.push_back(values[static_cast<size_t>(id)]);
  return named;
}

std::vector<Tensor> float_values(const Graph& graph, std::span<const Node> nodes,
                                 std::vector<Tensor> inputs) {
  run_chain(graph, nodes, inputs, Scalar::Float, plain_tolerance,
            [&](ValueId id, const Estimate& estimate, const Tolerance&) {
              return estimate.value.to(graph[id].type.dtype);
            });
  return inputs;
}

GraphValues::GraphValues(const Graph& graph, std::vector<Tensor> inputs)
    : graph_(graph),
      in_float_(float_values(graph, graph.nodes, inputs)),
      in_double_(std::move(inputs)) {
  run_chain(graph, graph.nodes, in_double_, Scalar::Double, plain_tolerance,
            [](ValueId, const Estimate& estimate, const Tolerance&) { return estimate.value; });
}

Oracle& GraphValues::oracle(const NodeTolerances& tolerances) {
  EndToEnd made;
  for (const Node& node : graph_.nodes) {
    const Tolerance& tolerance = tolerances(node);
    made.scale_and_arithmetic_by_node.emplace_back(tolerance.scale, tolerance.float16_arithmetic);
  }
  const auto kept = std::ranges::find(oracles_, made.scale_and_arithmetic_by_node,
                                      &EndToEnd::scale_and_arithmetic_by_node);
  if (kept != oracles_.end()) return *kept;

  std::vector<Tensor> erring = in_float_;
  std::map<ValueId, Estimate> of_last_node;
  try {
    run_chain(graph_, graph_.nodes, erring, Scalar::Float, tolerances,
              [&](ValueId id, const Estimate& estimate, const Tolerance& tolerance) {
                if (std::ranges::count(graph_.outputs, id) > 0) of_last_node[id] = estimate;
                return nudged(estimate, tolerance.scale, static_cast<uint64_t>(id))
                    .to(graph_[id].type.dtype);
              });
  } catch (const InputError&) {
    // A nudge took a computed index out of range. The values after it stay as the reference's.
  }
  for (const ValueId id : graph_.outputs) {
    const auto at = static_cast<size_t>(id);
    Estimate estimate = measured_estimate(
        in_float_[at], distances({in_float_[at], erring[at]}, in_double_[at]), of_last_node[id]);
    made.in_float.push_back(estimate);
    estimate.value = in_double_[at];
    made.in_double.push_back(std::move(estimate));
  }
  return oracles_.emplace_back(std::move(made));
}

double drift(const Tensor& values, const Tensor& exact) {
  const Tensor left = values.to(DType::Float64);
  const Tensor right = exact.to(DType::Float64);
  double errors = 0;
  double magnitudes = 0;
  for (int64_t i = 0; i < right.count(); ++i) {
    const double target = right.elements<double>()[i];
    const double error = left.elements<double>()[i] - target;
    if (!std::isfinite(error)) continue;
    errors += error * error;
    magnitudes += target * target;
  }
  return magnitudes > 0 ? std::sqrt(errors / magnitudes) : std::sqrt(errors);
}

}  // namespace opgauge
