#version 450
// Sums, products and the piecewise linear activations.
#include "pointwise_real.glsl"

float formula(float x, float y, float a, float b, float c) {
  FORMULAS(float);
  FORMULA(add, x + a * y);
  FORMULA(sub, x - a * y);
  FORMULA(mul, x * y);
  FORMULA(neg, negated(x));
  FORMULA(abs, magnitude(x));
  FORMULA(minimum, smaller(x, y));
  FORMULA(maximum, larger(x, y));
  FORMULA(clamp, clamped(x, a, b));
  FORMULA(relu, larger(x, 0.0));
  FORMULA(relu6, clamped(x, 0.0, 6.0));
  FORMULA(leaky_relu, less(0.0, x) ? x : x * a);
  FORMULA(hardshrink, at_most(magnitude(x), a) ? 0.0 : x);
  FORMULA(hardsigmoid, clamped(x + 3.0, 0.0, 6.0) / 6.0);
  FORMULA(hardswish, x * (clamped(x + 3.0, 0.0, 6.0) / 6.0));
  FORMULA(dequantize, (x - a) * b);
  return chosen;
}
