#version 450
// Quotients, remainders and square roots of floats.
#include "pointwise_real.glsl"
#include "division.glsl"
#include "roots.glsl"

bool opposes(float rest, float y) { return !is_zero(rest) && sign_bit(rest) != sign_bit(y); }

float floored_remainder(float x, float y) {
  float rest = truncated_remainder(x, y);
  return opposes(rest, y) ? rest + y : rest;
}

// As in Python: the floor of the exact quotient, which the rounded quotient may have passed.
float floored_quotient(float x, float y) {
  float rest = is_zero(y) ? 0.0 : truncated_remainder(x, y);
  float quotient = divide(is_zero(y) ? x : x - rest, y) - float(opposes(rest, y));
  float whole = round_down(quotient);
  return less(0.5, quotient - whole) ? whole + 1.0 : whole;
}

float formula(float x, float y, float a, float b, float c) {
  FORMULAS(float);
  FORMULA(div, divide(x, y));
  FORMULA(div_trunc, round_to_zero(divide(x, y)));
  FORMULA(div_floor, floored_quotient(x, y));
  FORMULA(reciprocal, divide(1.0, x));
  FORMULA(fmod, truncated_remainder(x, y));
  FORMULA(remainder, floored_remainder(x, y));
  FORMULA(sqrt, square_root(x));
  FORMULA(rsqrt, inverse_square_root(x));
  FORMULA(inverse_deviation, inverse_square_root(x + a));
  return chosen;
}
