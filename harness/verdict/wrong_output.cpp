#include "harness/verdict/wrong_output.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "cases/half.h"

namespace opgauge {
namespace {

constexpr size_t kWorstElementsShown = 5;
constexpr int64_t kMapSide = 48;

/// The upper ends of the bins that reports/result.h describes.
constexpr std::array<float, 9> kHistogramEdges = {0, 1.F / 64, 1.F / 16, 1.F / 4, 1,
                                                  4, 16,       256,      65536};

std::string element_text(const Tensor& tensor, int64_t flat) {
  if (tensor.dtype() == DType::Int64) return std::to_string(tensor.elements<int64_t>()[flat]);
  const double value = tensor.number_at(flat);
  if (std::isnan(value)) return is_unwritten(tensor, flat) ? "unwritten" : "nan";
  const bool needs_double = tensor.dtype() == DType::Float64 || !is_floating(tensor.dtype());
  return needs_double ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

std::string_view symptom(const FailedOutput& failure, const Tensor& reference, int64_t flat,
                         const ElementError& error) {
  const double actual = failure.actual.number_at(flat);
  const double expected = reference.number_at(flat);
  if (is_unwritten(failure.actual, flat)) return "unwritten elements";
  if (!is_floating(failure.actual.dtype())) return error.ulps == 1 ? "off by one" : "wrong values";
  if (std::isnan(actual)) return "NaN in place of a number";
  if (std::isnan(expected)) return "a number in place of NaN";
  if (std::abs(actual) == kLargestHalf && std::abs(expected) > kLargestHalf) {
    return "clamped to the float16 range";
  }
  if (std::isinf(actual)) return "infinite in place of a number";
  if (std::isinf(expected)) return "a number in place of an infinity";
  if (actual == 0) return "zero in place of a number";
  const bool is_near = std::abs(actual - expected) < std::abs(expected) / 64 || error.ratio < 64;
  return is_near ? "lost precision" : "wrong values";
}

}  // namespace

WrongElement describe_element(const FailedOutput& failure, int64_t flat) {
  const Shape index = coordinates_of(flat, failure.actual.shape());
  const ElementError error = failure.errors.at(flat);
  Oracle& oracle = failure.oracle;
  return {index,
          failure.position == 0 ? oracle.inputs_at(index) : decltype(WrongElement::inputs)(),
          element_text(failure.actual, flat),
          element_text(oracle.reference(failure.tolerance)[failure.position].value, flat),
          element_text(oracle.arbiter(failure.tolerance)[failure.position].value, flat),
          error.ulps,
          error.allowed_ulps};
}

WrongOutput describe_wrong_output(const FailedOutput& failure) {
  const Tensor& actual = failure.actual;
  const int64_t columns = actual.shape().empty() ? 1 : actual.shape().back();
  const int64_t rows = actual.count() / columns;
  WrongOutput output{.position = failure.position, .type = actual.type()};
  output.map = {std::min(rows, kMapSide), std::min(columns, kMapSide)};
  output.map.cells.resize(output.map.rows * output.map.columns);
  output.histogram.resize(kHistogramEdges.size() + 1);

  // By ratio and then by size, the worst first; the earliest wins a tie.
  std::multimap<std::pair<float, float>, int64_t, std::greater<>> worst;
  for (int64_t flat = 0; flat < actual.count(); ++flat) {
    const ElementError error = failure.errors.at(flat);
    output.wrong_count += error.ratio > 1 ? 1 : 0;
    ++output.histogram[std::ranges::lower_bound(kHistogramEdges, error.ratio) -
                       kHistogramEdges.begin()];
    float& cell = output.map.cells[flat / columns * output.map.rows / rows * output.map.columns +
                                   flat % columns * output.map.columns / columns];
    cell = std::max(cell, error.ratio);

    const std::pair key(error.ratio, error.ulps);
    if (error.ratio <= 1 && failure.summary.ratio > 1) continue;
    if (worst.size() == kWorstElementsShown && key <= worst.rbegin()->first) continue;
    worst.emplace(key, flat);
    if (worst.size() > kWorstElementsShown) worst.erase(std::prev(worst.end()));
  }
  for (const auto& [key, flat] : worst) output.worst.push_back(describe_element(failure, flat));
  return output;
}

std::string likely_cause(const FailedOutput& failure) {
  if (failure.summary.ratio <= 1) {
    return failure.summary.spread_ratio > 1 ? "errors spread too wide" : "errors lean one way";
  }
  const Tensor& reference = failure.oracle.reference(failure.tolerance)[failure.position].value;
  std::map<std::string_view, int64_t> votes;
  for (int64_t flat = 0; flat < failure.actual.count(); ++flat) {
    const ElementError error = failure.errors.at(flat);
    if (error.ratio > 1) ++votes[symptom(failure, reference, flat, error)];
  }
  return std::string(
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first);
}

std::string failure_message(const FailedOutput& failure, const Details& details) {
  const WrongOutput& output = *details.output;
  if (output.wrong_count == 0) {
    const bool is_spread = failure.summary.spread_ratio > 1;
    return fmt::format(
        "{}: each element of output {} is within its bound, but their {} error is {:.3g} times its "
        "limit",
        details.likely_cause, output.position, is_spread ? "RMS" : "mean",
        is_spread ? failure.summary.spread_ratio : failure.summary.bias_ratio);
  }
  const WrongElement& worst = output.worst.front();
  return fmt::format(
      "{}: {} of {} elements of output {} are wrong; at {} it is {}, but should be {}",
      details.likely_cause, output.wrong_count, failure.actual.count(), output.position,
      describe(worst.index), worst.actual, worst.reference);
}

}  // namespace opgauge
