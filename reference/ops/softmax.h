// The exponentials of a row of scores, with the errors of a stable algorithm: one that subtracts
// the row's maximum, or a running maximum. Softmax and attention share them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/ops/rows.h"
#include "reference/precision.h"

namespace opgauge::reference {

/// Kept from row to row, so that its arrays are allocated once.
template <class T>
struct Exponentials {
  /// `scores` must not be empty.
  void compute(const Row<T>& scores, const Precision& precision) {
    uint64_t rises = 0;
    peak = scores[0];
    for (const T score : scores) {
      if (score > peak) ++rises;
      peak = std::max(peak, score);
    }
    gaps = scores - peak;
    // Eigen's own exp does not reach zero, which a masked score must.
    values = gaps.unaryExpr([](T gap) { return std::exp(gap); });
    errors = gaps.unaryExpr([&](T gap) -> T {
      return precision.exp_of_difference(static_cast<float>(std::max<T>(gap, kLowestGap)));
    });
    total = values.sum();
    // An online softmax rescales its sum when the maximum rises, and when it merges two workers.
    const uint64_t merges = std::bit_width(static_cast<uint64_t>(scores.size() - 1));
    const auto rescalings = static_cast<float>(std::max(rises, merges));
    summing_error =
        precision.sum(scores.size()) + rescalings * (precision.exp(0) + precision.ulps(1));
  }

  /// Below this gap an exponential is zero in float32, whatever its relative error.
  static constexpr T kLowestGap = -128;

  T peak = 0;
  Array<T> gaps;
  Array<T> values;

  /// The relative error of each value.
  Array<T> errors;
  T total = 0;

  /// The error that adding up brings, over the sum of the terms' magnitudes.
  T summing_error = 0;
};

}  // namespace opgauge::reference
