#version 450
// Exponentials, logarithms and powers.
#include "pointwise_real.glsl"
#include "division.glsl"
#include "exponentials.glsl"

// By multiplication, which is exact wherever the result is. For n from 0 to 15.
float whole_power(float x, uint n) {
  float value = 1.0;
  [[unroll]] for (uint bit = 1; bit < 16; bit *= 2) {
    if ((n & bit) != 0) value *= x;
    x *= x;
  }
  return value;
}

// C's pow. GLSL's is undefined for a base at or below zero.
float power(float x, float y) {
  bool whole = same(round_to_zero(y), y);
  if (whole && y >= -2.0 && y < 16.0) {
    float value = whole_power(x, uint(abs(y)));
    return y < 0.0 ? divide(1.0, value) : value;
  }
  if (same(x, 1.0)) return 1.0;
  if (is_nan(x) || is_nan(y) || (less(x, 0.0) && is_finite(x) && !whole)) return kNaN;
  float exponent = same(x, -1.0) ? 0.0 : y * binary_logarithm(magnitude(x));
  float value = exponent >= 128.0 ? kInfinity : exponent < -150.0 ? 0.0 : exp2(exponent);
  bool odd = whole && abs(y) < 16777216.0 && (int(y) & 1) != 0;
  return odd ? with_sign_of(value, x) : value;
}

float formula(float x, float y, float a, float b, float c) {
  FORMULAS(float);
  FORMULA(exp, exponential(x));
  FORMULA(expm1, exponential_minus_one(x));
  FORMULA(log, logarithm(x));
  FORMULA(log2, binary_logarithm(x));
  FORMULA(log10, logarithm_in(x, 0.301029996, 0.434294482));
  FORMULA(log1p, logarithm_of_one_plus(x));
  FORMULA(pow, power(x, y));
  return chosen;
}
