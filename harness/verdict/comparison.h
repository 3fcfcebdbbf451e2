// One output against one estimate, element by element. This is the only place that decides whether
// a number is close enough.
#pragma once

#include <cstdint>

#include "harness/verdict/tolerance.h"
#include "reference/estimate.h"

namespace opgauge {

struct ElementError {
  /// The error over what is allowed; above 1 the element is wrong.
  float ratio = 0;

  /// In units of the dtype's spacing at the estimate; for integers, in ones.
  float ulps = 0;
  float allowed_ulps = 0;

  /// The share of the scaled bound that the error takes, less what storage rounding explains. It is
  /// negative where the value is too small in magnitude.
  float bound_used = 0;
};

struct ErrorSummary {
  float ratio = 0;
  float max_ulp = 0;
  float bound_used = 0;

  /// The RMS and the mean of the errors, each over its limit; zero where they are not checked.
  float spread_ratio = 0;
  float bias_ratio = 0;

  /// Where `ratio` is.
  int64_t worst_element = 0;

  void include(const ElementError& element, int64_t flat);
  float worst_ratio() const;
};

class Comparison {
 public:
  /// `actual` must have as many elements as the estimate. The arguments must outlive this.
  Comparison(const Tensor& actual, const reference::Estimate& estimate, const Tolerance& tolerance);

  ElementError at(int64_t flat) const;

  /// Quick where nearly all elements are finite and right.
  ErrorSummary summarize() const;

 private:
  ElementError integer_at(int64_t flat) const;
  ElementError floating_at(int64_t flat) const;
  ErrorSummary summarize_floating() const;

  const Tensor& actual_;
  const reference::Estimate& estimate_;
  const Tolerance& tolerance_;
};

/// Whether the element still holds the poison that the delegate wrote before the run.
bool is_unwritten(const Tensor& tensor, int64_t flat);

}  // namespace opgauge
