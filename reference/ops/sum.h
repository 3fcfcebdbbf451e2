// A tensor of sums, which carries what their error bound needs. Every op that is linear in its
// inputs is written with it. docs/bounds-sums.md derives the bound.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "reference/call.h"
#include "reference/estimate.h"

namespace opgauge::reference {

/// All its tensors have one dtype: Float32, Float64, or Int64, in which sums are exact and wrap.
class Sum {
 public:
  using Linear = std::function<Tensor(const Tensor&)>;
  using Bilinear = std::function<Tensor(const Tensor&, const Tensor&)>;

  /// Sums of one term each.
  explicit Sum(const Tensor& term);

  /// `add_up` gives sums of at most `count` elements of `terms`.
  Sum(const Linear& add_up, const Tensor& terms, int64_t count);

  /// `add_up` gives sums of at most `count` products, of an element of each operand.
  Sum(const Bilinear& add_up, const Tensor& left, const Tensor& right, int64_t count);

  // The arguments broadcast. A kernel may scale or divide the sum, or each of its terms.
  Sum& scale(const Tensor& factors);
  Sum& scale(double factor);
  Sum& divide(const Tensor& divisors);
  Sum& add(const Sum& other);

  /// Allows for more roundings of each term, wherever the sum is not exact.
  Sum& allow_ulps(float count);

  /// Says that the terms are rounded on their way, even where they look exact.
  Sum& inexact();

  /// In the shape of the call's output; integers take its dtype too.
  Estimate estimate(const Call& call, size_t output = 0) const;

 private:
  Tensor value_;

  /// The sums of the terms' magnitudes. Integers have none.
  Tensor magnitude_;
  int64_t count_ = 1;

  /// A power of two that divides every term, or zero.
  double grain_ = 0;
  float scaling_ulps_ = 0;
  bool divided_ = false;

  /// Whether the terms differ enough for their roundings to be independent.
  bool varied_ = false;
};

/// The largest power of two that divides `value`. Zero if it is not finite, and huge for zero.
double grain_of(double value);

inline bool is_power_of_two(double value) { return value > 0 && grain_of(value) == value; }

bool all_finite(const Tensor& tensor);

/// `error` as the bound of `value`. An error that overflows, though the value does not, shows that
/// some order of operations overflows too, so that the result is open.
template <class T>
float bound_or_open(T value, T error) {
  const auto bound = static_cast<float>(error);
  return std::isfinite(value) && !std::isfinite(bound) ? kAnyValue : bound;
}

/// For results in which a zero weight may have met an infinity or a NaN. A kernel may as well skip
/// such a term, so each NaN is left open.
void leave_nans_open(Estimate& estimate);

}  // namespace opgauge::reference
