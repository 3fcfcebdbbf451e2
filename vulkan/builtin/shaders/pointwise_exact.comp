#version 450
// Comparisons and roundings of floats.
#include "pointwise_real.glsl"

float formula(float x, float y, float a, float b, float c) {
  FORMULAS(float);
  FORMULA(eq, float(same(x, y)));
  FORMULA(ne, float(!same(x, y)));
  FORMULA(lt, float(less(x, y)));
  FORMULA(le, float(at_most(x, y)));
  FORMULA(gt, float(less(y, x)));
  FORMULA(ge, float(at_most(y, x)));
  FORMULA(logical_and, float(!is_zero(x) && !is_zero(y)));
  FORMULA(logical_or, float(!is_zero(x) || !is_zero(y)));
  FORMULA(logical_not, float(is_zero(x)));
  FORMULA(sign, float(less(0.0, x)) - float(less(x, 0.0)));
  FORMULA(floor, round_down(x));
  FORMULA(ceil, round_up(x));
  FORMULA(trunc, round_to_zero(x));
  FORMULA(round, round_to_even(x));
  return chosen;
}
