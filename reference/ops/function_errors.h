// The absolute errors of functions that a kernel composes from Vulkan's built-ins, at `y = f(x)`.
// Each includes the reference's own error. docs/bounds-pointwise.md has the derivations.
#pragma once

#include <algorithm>
#include <cmath>

#include "reference/precision.h"

namespace opgauge::reference {

/// Vulkan defines the precision of a quotient only for divisors whose reciprocal is normal.
inline float quotient_error(float divisor, float y, const Precision& p) {
  const bool flushed = std::abs(divisor) * p.smallest_normal > 1;
  return std::abs(y) * (flushed ? 1 : p.division() + p.unit);
}

/// The share of an absolute error that is left near zero, where a careful kernel takes a series.
inline float series_share(float x) {
  constexpr float kSeriesBelow = 0.125F;
  return std::min(1.0F, std::abs(x) / kSeriesBelow);
}

/// Of `exp(x) - 1` as written, which cancels near zero.
inline float exp_minus_one_error(float x, float y, const Precision& p) {
  const float of_exp = y > -1 ? (y + 1) * p.exp(x) : 0;
  return of_exp + p.ulps(2) * std::abs(y);
}

inline float log1p_error(float x, float y, const Precision& p) {
  return (p.log(y) + p.ulps(1)) * series_share(x) + p.ulps(1) * std::abs(y);
}

/// Vulkan's tanh is sinh over cosh, so its error near zero is absolute.
inline float tanh_error(float x, float y, const Precision& p) {
  const float slope = 1 - y * y;
  const float of_exps = slope > 0 ? slope * (p.exp(x) + p.ulps(1)) : 0;
  return of_exps + (p.division() + p.ulps(3)) * std::abs(y);
}

inline float sigmoid_error(float x, float y, const Precision& p) {
  const float slope = y * (1 - y);
  const float of_exp = slope > 0 ? slope * p.exp(x) : 0;
  return of_exp + (p.division() + p.ulps(2)) * y + p.smallest_normal;
}

/// Vulkan has no erf. This admits the usual approximation, good to 1.5e-7, and its roundings.
inline float erf_error(const Precision& p) { return p.ulps(6); }

}  // namespace opgauge::reference
