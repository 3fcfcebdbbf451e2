// The statistics of one row, with the errors of a stable algorithm: two passes, or Welford's.
// docs/bounds-sums.md derives them.
#pragma once

#include <cmath>

#include "reference/ops/rows.h"
#include "reference/precision.h"

namespace opgauge::reference {

/// A number, and how far a sound kernel may be from it.
template <class T>
struct Inexact {
  T value = 0;
  T error = 0;
};

template <class T>
struct Moments {
  Inexact<T> mean;

  /// The mean square about `mean`.
  Inexact<T> variance;
};

template <class T>
Moments<T> central_moments(const Row<T>& row, const Precision& precision) {
  const auto count = static_cast<T>(row.size());
  const T relative = precision.mean(row.size());
  const T mean = row.sum() / count;
  const T drift = relative * row.abs().sum() / count + precision.smallest_normal;
  const T variance = (row - mean).square().sum() / count;
  // Two passes add the square of the mean's error. Welford's running mean adds its product with
  // the deviations. Neither grows with the square of the mean, as one pass would.
  const T error = (relative + precision.ulps(2)) * variance +
                  drift * (drift + std::sqrt(variance)) + precision.smallest_normal;
  return {{mean, drift}, {variance, error}};
}

template <class T>
Moments<T> moments_about_zero(const Row<T>& row, const Precision& precision) {
  const T square = row.square().sum() / static_cast<T>(row.size());
  return {{}, {square, precision.mean(row.size()) * square + precision.smallest_normal}};
}

}  // namespace opgauge::reference
