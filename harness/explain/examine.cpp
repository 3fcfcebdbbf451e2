#include "harness/explain/examine.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "harness/verdict/wrong_output.h"

namespace opgauge {
namespace {

Distance distance_of(const Tensor& values, const Evidence& evidence) {
  const Tolerance plain;
  const Comparison comparison(values, evidence.exact, plain);
  Distance distance;
  for (int64_t flat = 0; flat < values.count(); ++flat) {
    const double ulps = comparison.at(flat).ulps;
    distance.largest = std::max(distance.largest, ulps);
    distance.rms += ulps * ulps / static_cast<double>(values.count());
  }
  distance.rms = std::sqrt(distance.rms);
  return distance;
}

Side side_of(const Evidence& evidence, const Distance& delegate, const Distance& reference) {
  constexpr double kOneRounding = 0.501;
  constexpr double kClearlyFurther = 1.5;
  if (evidence.degree != Degree::Rounding) return Side::Delegate;
  if (std::max(delegate.largest, reference.largest) <= kOneRounding) return Side::Neither;
  if (delegate.rms > kClearlyFurther * reference.rms) return Side::Delegate;
  return reference.rms > kClearlyFurther * delegate.rms ? Side::Reference : Side::Both;
}

std::string deviation_of(const Evidence& evidence) {
  constexpr std::array kSenses = {"are wrong", "are right only by a tolerance rule",
                                  "differ from the reference, each within its bound"};
  if (evidence.deviating.empty()) return "none: the delegate gives the reference's very values";
  return fmt::format("{} of {} elements {}", evidence.deviating.size(), evidence.actual.count(),
                     kSenses[static_cast<size_t>(evidence.degree)]);
}

std::vector<ElementShown> worst_of(const Evidence& evidence, Oracle& oracle) {
  constexpr size_t kElementsShown = 5;
  const OutputErrors errors(evidence.actual, evidence.position, oracle, evidence.tolerance);
  std::vector<std::tuple<float, float, int64_t>> ranked;
  for (const int64_t flat : evidence.deviating) {
    const ElementError error = errors.at(flat);
    ranked.emplace_back(-error.ratio, -error.ulps, flat);
  }
  const size_t count = std::min(ranked.size(), kElementsShown);
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<ptrdiff_t>(count));
  ranked.resize(count);

  const FailedOutput output = {evidence.actual, evidence.position, errors, {},
                               oracle,          evidence.tolerance};
  std::vector<ElementShown> shown;
  for (const auto& [ratio, ulps, flat] : ranked) {
    const WrongElement element = describe_element(output, flat);
    shown.push_back(
        {element, device_address(element.index, evidence.actual.shape(), evidence.layout)});
  }
  return shown;
}

/// The first family of hypotheses that has an answer gives it. The more specific come first.
Causes causes_of(const Evidence& evidence) {
  Causes causes;
  const auto is_poison = [&](int64_t flat) { return is_unwritten(evidence.actual, flat); };
  if (std::ranges::all_of(evidence.deviating, is_poison)) return causes;
  const bool has_node = evidence.computation.node != nullptr;
  const bool can_predict = has_node && evidence.degree != Degree::Rounding;

  // A float16 sum is also a float16 result, and a wrong limit also a saturation.
  if (has_node) try_other_arithmetic(evidence, causes);
  if (!causes.empty()) return causes;
  try_changed_results(evidence, causes);
  if (can_predict) {
    Causes of_calls;
    try_other_calls(evidence, of_calls);
    causes.insert(causes.end(), of_calls.begin(), of_calls.end());
  }
  if (causes.empty() && can_predict) try_changed_inputs(evidence, causes);
  if (causes.empty()) try_constants(evidence, causes);
  if (causes.empty() && can_predict) try_neighbours(evidence, causes);
  return causes;
}

std::string hint_for(const Evidence& evidence, Oracle& oracle) {
  if (evidence.degree == Degree::Rounding || !is_floating(evidence.actual.dtype())) return "";
  const auto all_deviating = [&](auto test) {
    return std::ranges::all_of(evidence.deviating, test);
  };
  if (all_deviating([&](int64_t flat) {
        return !std::isfinite(evidence.actual.number_at(flat)) &&
               !is_unwritten(evidence.actual, flat) &&
               std::isfinite(evidence.exact.value.number_at(flat));
      })) {
    return "each is NaN or infinite in place of a number: suspect an overflow on the way, or "
           "padding";
  }
  Tolerance in_half = evidence.tolerance;
  in_half.float16_arithmetic = true;
  const OutputErrors errors(evidence.actual, evidence.position, oracle, in_half);
  if (all_deviating([&](int64_t flat) { return errors.at(flat).ratio <= 1; })) {
    return "the errors are within what float16 arithmetic allows: suspect that, or a coarse "
           "approximation";
  }
  return "";
}

}  // namespace

void examine(const Evidence& evidence, Oracle& oracle, Explanation& explanation) {
  const Distance delegate = distance_of(evidence.actual, evidence);
  const Distance reference =
      distance_of(evidence.reference.value.to(evidence.actual.dtype()), evidence);
  explanation.output = {side_of(evidence, delegate, reference), delegate, reference,
                        deviation_of(evidence), worst_of(evidence, oracle)};
  if (evidence.deviating.empty()) return;
  explanation.places = find_places(evidence);
  explanation.causes = causes_of(evidence);
  if (explanation.causes.empty()) explanation.hint = hint_for(evidence, oracle);
}

}  // namespace opgauge
