#include "harness/verdict/judgement.h"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "harness/verdict/wrong_output.h"

namespace opgauge {
namespace {

Judgement from_summary(const ErrorSummary& summary) {
  return {summary.worst_ratio(), summary.max_ulp,
          std::max({summary.bound_used, summary.spread_ratio, summary.bias_ratio}),
          summary.worst_element};
}

Judgement wrong_type(const Tensor& actual, const TensorType& expected, size_t position) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  return {.error_ratio = kUnbounded,
          .max_ulp = kUnbounded,
          .message = fmt::format("output {} is {}, but must be {}", position,
                                 actual ? describe(actual.type()) : "missing", describe(expected)),
          .details = {.likely_cause =
                          actual.shape() == expected.shape ? "wrong dtype" : "wrong shape"}};
}

/// The figures once float64 and flushed inputs have had their say.
ErrorSummary summarize_on_appeal(const OutputErrors& errors, int64_t count,
                                 const ErrorSummary& against_reference) {
  ErrorSummary summary;
  for (int64_t i = 0; i < count; ++i) summary.include(errors.at(i), i);
  summary.spread_ratio = against_reference.spread_ratio;
  summary.bias_ratio = against_reference.bias_ratio;
  if (summary.ratio <= 1 && summary.worst_ratio() > 1) {
    const ErrorSummary against_float64 = errors.comparisons()[1].summarize();
    summary.spread_ratio = std::min(summary.spread_ratio, against_float64.spread_ratio);
    summary.bias_ratio = std::min(summary.bias_ratio, against_float64.bias_ratio);
  }
  return summary;
}

}  // namespace

Judgement judge_output(const Tensor& actual, const TensorType& type, size_t position,
                       Oracle& oracle, const Tolerance& tolerance) {
  if (!actual || actual.type() != type) return wrong_type(actual, type, position);
  const ErrorSummary first =
      Comparison(actual, oracle.reference(tolerance)[position], tolerance).summarize();
  if (first.worst_ratio() <= 1) return from_summary(first);

  const OutputErrors errors(actual, position, oracle, tolerance);
  const ErrorSummary summary = summarize_on_appeal(errors, actual.count(), first);
  Judgement judgement = from_summary(summary);
  if (judgement.failed()) {
    const FailedOutput failure = {actual, position, errors, summary, oracle, tolerance};
    judgement.details.output = describe_wrong_output(failure);
    judgement.details.likely_cause = likely_cause(failure);
    judgement.message = failure_message(failure, judgement.details);
  }
  return judgement;
}

void Judgement::include(Judgement other) {
  if (!failed() && (other.failed() || other.error_ratio > error_ratio || rule.empty())) {
    worst_element = other.worst_element;
    rule = std::move(other.rule);
    message = std::move(other.message);
    details = std::move(other.details);
  }
  error_ratio = std::max(error_ratio, other.error_ratio);
  max_ulp = std::max(max_ulp, other.max_ulp);
  bound_used = std::max(bound_used, other.bound_used);
}

OutputErrors::OutputErrors(const Tensor& actual, size_t position, Oracle& oracle,
                           const Tolerance& tolerance) {
  comparisons_.emplace_back(actual, oracle.reference(tolerance)[position], tolerance);
  comparisons_.emplace_back(actual, oracle.arbiter(tolerance)[position], tolerance);
  if (const auto* flushed = oracle.flushed(tolerance)) {
    comparisons_.emplace_back(actual, (*flushed)[position], tolerance);
  }
}

ElementError OutputErrors::at(int64_t flat) const {
  ElementError least = comparisons_[0].at(flat);
  for (size_t other = 1; other < comparisons_.size() && least.ratio > 1; ++other) {
    const ElementError error = comparisons_[other].at(flat);
    if (error.ratio < least.ratio) least = error;
  }
  return least;
}

Judgement judge_outputs(std::span<const Tensor> actual, const Graph& graph,
                        std::span<const ValueId> ids, Oracle& oracle, const Tolerance& tolerance) {
  Judgement judgement;
  for (size_t position = 0; position < ids.size(); ++position) {
    judgement.include(
        judge_output(actual[position], graph[ids[position]].type, position, oracle, tolerance));
  }
  judgement.rule = tolerance.rule;
  return judgement;
}

}  // namespace opgauge
