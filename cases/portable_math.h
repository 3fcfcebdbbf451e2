// The functions that the fills need, from IEEE arithmetic alone. The C library's differ in their
// last bits between versions and architectures, and generated inputs must not.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace opgauge {

/// Of a positive normal number, within 1e-9.
inline double portable_log2(double x) {
  const auto bits = std::bit_cast<uint64_t>(x);
  const int exponent = static_cast<int>(bits >> 52) - 1023;
  const auto mantissa = std::bit_cast<double>((bits << 12 >> 12) | std::bit_cast<uint64_t>(1.0));
  // log(m) is 2 atanh((m - 1) / (m + 1)).
  const double z = (mantissa - 1) / (mantissa + 1);
  double series = 0;
#pragma GCC unroll 9
  for (int odd = 17; odd > 0; odd -= 2) series = series * (z * z) + 1.0 / odd;
  return exponent + 2 * std::numbers::log2e * z * series;
}

/// For |x| below 1000, within a relative 1e-9.
inline double portable_exp2(double x) {
  const auto biased = static_cast<int>(x + 1023.5);
  const double rest = (x - (biased - 1023)) * std::numbers::ln2;
  double series = 1;
#pragma GCC unroll 8
  for (int n = 8; n > 0; --n) series = 1 + series * (rest * (1.0 / n));
  return series * std::bit_cast<double>(static_cast<uint64_t>(biased) << 52);
}

/// The standard normal quantile of `p` in (0, 1), within 4.5e-4: formula 26.2.23 of Abramowitz and
/// Stegun.
inline double portable_normal_quantile(double p) {
  const double t = std::sqrt(-2 * std::numbers::ln2 * portable_log2(std::min(p, 1 - p)));
  const double tail = t - (2.515517 + t * (0.802853 + t * 0.010328)) /
                              (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
  return p < 0.5 ? -tail : tail;
}

}  // namespace opgauge
