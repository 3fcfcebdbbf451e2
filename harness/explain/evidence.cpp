#include "harness/explain/evidence.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "cases/error.h"
#include "cases/half.h"
#include "harness/edits/case_edits.h"
#include "harness/edits/sizes.h"
#include "harness/verdict/judgement.h"
#include "reference/evaluate.h"

namespace opgauge {
namespace {

using reference::Estimate;

/// A few elements just past their bound are brought back by almost any small change.
constexpr size_t kFewestMarginalElements = 8;
constexpr float kClearlyWrongRatio = 4;

/// For a hypothesis that speaks of some elements only. Dozens are tried.
constexpr double kLargestChanceOfAMatch = 1e-3;

/// How likely it is that the prediction gives these values by accident, judged by how often it
/// gives them elsewhere.
double chance_of_match(const Tensor& actual, const Tensor& predicted,
                       const std::vector<int64_t>& matched) {
  constexpr size_t kElementsWeighed = 24;
  constexpr double kNearness = 1e-3;
  const int64_t others = std::min<int64_t>(predicted.count(), 2048);
  double chance = 1;
  for (const int64_t flat : std::span(matched).first(std::min(kElementsWeighed, matched.size()))) {
    const double value = actual.number_at(flat);
    // Zeros and NaNs come of many faults.
    if (value == 0 || !std::isfinite(value)) continue;
    double alike = 0.05;
    for (int64_t other = 0; other < others; ++other) {
      const double gap = std::abs(predicted.number_at(other) - value);
      if (other != flat && gap <= kNearness * std::abs(value)) ++alike;
    }
    chance *= alike / static_cast<double>(others);
  }
  return chance;
}

/// Zeros, limits and truth values come of many computations.
bool has_varied_values(const Tensor& actual, const std::vector<int64_t>& elements) {
  std::set<double> values;
  for (const int64_t flat : elements) {
    if (std::isnormal(actual.number_at(flat))) values.insert(actual.number_at(flat));
    if (values.size() > 2) return true;
  }
  return false;
}

bool is_much_nearer(const Evidence& evidence, const Tensor& predicted,
                    const std::vector<int64_t>& matched) {
  size_t nearer = 0;
  for (const int64_t flat : matched) {
    const double actual = evidence.actual.number_at(flat);
    const double before = std::abs(actual - evidence.exact.value.number_at(flat));
    const double after = std::abs(actual - predicted.number_at(flat));
    if (!std::isfinite(before) || after <= before / 2) ++nearer;
  }
  return 4 * nearer >= 3 * matched.size();
}

/// A graph of the node alone. It keeps the ids of `whole`, in which all values are inputs.
Graph graph_of_node(const Graph& whole, Node node, const std::vector<Tensor>& values) {
  Graph graph = {whole.values, whole.values.size()};
  for (const ValueId id : node.inputs()) graph[id].type = values[static_cast<size_t>(id)].type();
  node.outputs.clear();
  graph.nodes = {std::move(node)};
  return graph;
}

}  // namespace

Evidence::Evidence(Computation of, size_t output, Tensor given, Layout in, Oracle& oracle,
                   const Tolerance& by_rules)
    : computation(std::move(of)), position(output), actual(std::move(given)), layout(in) {
  const Tolerance strict = {.scale = std::min(by_rules.scale, 1.0F)};
  for (const Degree each : {Degree::Wrong, Degree::Excused}) {
    degree = each;
    tolerance = each == Degree::Wrong ? by_rules : strict;
    reference = oracle.reference(tolerance)[position];
    exact = oracle.arbiter(tolerance)[position];
    const OutputErrors errors(actual, position, oracle, tolerance);
    for (int64_t flat = 0; flat < actual.count(); ++flat) {
      const float ratio = errors.at(flat).ratio;
      if (ratio <= 1) continue;
      deviating.push_back(flat);
      worst_ratio = std::max(worst_ratio, ratio);
    }
    if (!deviating.empty()) return;
  }
  degree = Degree::Rounding;
  const Tensor stored = reference.value.to(actual.dtype());
  for (int64_t flat = 0; flat < actual.count(); ++flat) {
    const bool is_open = reference.bound && reference.bound.number_at(flat) == reference::kAnyValue;
    if (!is_open && !same_number(actual.number_at(flat), stored.number_at(flat))) {
      deviating.push_back(flat);
    }
  }
}

std::optional<std::string> Evidence::reproduced_by(const Estimate& prediction,
                                                   double least_share) const {
  if (degree == Degree::Rounding) return std::nullopt;
  if (deviating.size() < kFewestMarginalElements && worst_ratio < kClearlyWrongRatio) {
    return std::nullopt;
  }
  const Comparison comparison(actual, prediction, tolerance);
  std::vector<int64_t> matched;
  auto misses_left =
      static_cast<int64_t>((1 - least_share) * static_cast<double>(deviating.size()));
  for (const int64_t flat : deviating) {
    const bool is_open =
        prediction.bound && prediction.bound.number_at(flat) == reference::kAnyValue;
    if (!is_open && comparison.at(flat).ratio <= 1) {
      matched.push_back(flat);
    } else if (misses_left-- == 0) {
      return std::nullopt;
    }
  }
  if (!is_much_nearer(*this, prediction.value, matched)) return std::nullopt;
  if (comparison.summarize().ratio <= 1) return fmt::format("all {} values", actual.count());
  if (least_share == 1 && !has_varied_values(actual, matched)) return std::nullopt;
  if (chance_of_match(actual, prediction.value, matched) > kLargestChanceOfAMatch) {
    return std::nullopt;
  }
  return fmt::format("{} of the {} that deviate", matched.size(), deviating.size());
}

std::optional<Estimate> Evidence::predict(const Node& other, std::vector<Tensor> values) const {
  Graph graph = graph_of_node(computation.graph, other, values);
  if (rebind(graph, computation.case_dtype) || position >= graph.outputs.size())
    return std::nullopt;

  // An ignored stride or dilation gives a larger result, of which a kernel fills its corner.
  const TensorType& type = graph[graph.outputs[position]].type;
  const bool fits = std::ranges::equal(actual.shape(), type.shape, std::less_equal());
  if (type.dtype != actual.dtype() || !fits || type.count() > 16 * actual.count()) {
    return std::nullopt;
  }
  try {
    values.resize(graph.values.size());
    Estimate estimate = evaluate(graph, graph.nodes[0], values, reference::Scalar::Float,
                                 tolerance.precision())[position];
    const Shape corner(type.shape.size());
    estimate.value = window(estimate.value.reshaped(type.shape), corner, actual.shape());
    if (estimate.bound) {
      estimate.bound = window(estimate.bound.reshaped(type.shape), corner, actual.shape());
    }
    return estimate;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Tensor with_same_bits(const Tensor& tensor, DType dtype) {
  Tensor other(dtype, tensor.shape());
  std::ranges::copy(tensor.bytes(), other.bytes().begin());
  return other;
}

bool same_number(double first, double second) {
  return first == second || (std::isnan(first) && std::isnan(second));
}

double cut_to_bits(double number, int bits) {
  int exponent = 0;
  const double mantissa = std::frexp(number, &exponent);
  return std::ldexp(std::trunc(std::ldexp(mantissa, bits)), exponent - bits);
}

double rounded_to_bits(double number, int bits) {
  int exponent = 0;
  const double mantissa = std::frexp(number, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(mantissa, bits)), exponent - bits);
}

double rounded_to_half(double number) { return to_float(to_half(static_cast<float>(number))); }

}  // namespace opgauge
