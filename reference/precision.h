// The arithmetic that a delegate is held to, from which each operator derives its error bound.
// The figures are those of "Precision and Operation of SPIR-V Instructions" in the Vulkan
// specification. docs/verdict.md has the derivations.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace opgauge::reference {

struct Precision {
  /// The largest relative error of one rounding to nearest.
  float unit;

  /// An intermediate value below this may be flushed to zero.
  float smallest_normal;

  /// Sums and products of integers are exact while their magnitudes add up to no more than this.
  float exact_integers;

  /// The absolute error of sin and cos in [-pi, pi], and that of log in [0.5, 2].
  float trig_error;
  float log_error;

  /// The relative size of `count` ULP, at most. A "correctly rounded" operation is within one,
  /// since Vulkan lets it take either neighbour.
  constexpr float ulps(float count) const { return 2 * count * unit; }

  /// The relative errors of built-in functions.
  constexpr float division() const { return ulps(2.5F); }
  constexpr float inverse_sqrt() const { return ulps(2); }
  constexpr float sqrt() const { return inverse_sqrt() + division(); }
  float exp(float x) const { return ulps(3 + 2 * std::abs(x)); }

  /// The absolute error of `y = log(x)`.
  float log(float y) const { return std::max(log_error, ulps(3) * std::abs(y)); }

  /// The error of a sum of `terms` products, in any order, over the sum of their magnitudes.
  constexpr float sum(int64_t terms) const { return unit * static_cast<float>(terms + 3); }

  /// The error of a mean, over the mean of the magnitudes. It may multiply by a reciprocal.
  constexpr float mean(int64_t terms) const { return sum(terms) + division() + ulps(1); }

  /// The relative error of `exp(x - y)`, where `gap` is `x - y`.
  float exp_of_difference(float gap) const { return exp(gap) + ulps(1) * std::abs(gap); }

  bool operator==(const Precision&) const = default;
};

inline constexpr Precision kFloat32Arithmetic = {0x1p-24F, 0x1p-126F, 0x1p24F, 0x1p-11F, 0x1p-21F};
inline constexpr Precision kFloat16Arithmetic = {0x1p-11F, 0x1p-14F, 0x1p11F, 0x1p-7F, 0x1p-7F};

/// The share of `Precision::sum` that the RMS error of many such sums stays under. Roundings do not
/// all point one way, so their total grows with the square root of their number.
inline float spread_of_sum(int64_t terms) {
  const auto count = static_cast<float>(terms);
  return std::min(1.0F, (2 + std::sqrt(count)) / (count + 3));
}

}  // namespace opgauge::reference
