#version 450
// The smooth activations.
#include "pointwise_real.glsl"
#include "exponentials.glsl"

float hyperbolic_tangent(float x) {
  float grown = exponential_minus_one(2.0 * smaller(magnitude(x), 10.0));
  if (magnitude_bits(x) < 0x39000000u) return x;
  return with_sign_of(less(9.1, magnitude(x)) ? 1.0 : grown / (grown + 2.0), x);
}

// erfc(x) for x from 0 on. The polynomial is a least-squares fit with a relative error of 3e-8.
float error_tail(float x) {
  float t = 1.0 / (1.0 + 0.5 * smaller(x, 11.0));
  float u = t - 0.5;
  float high = 0.09740151 + u * (0.0462420335 + u * (-0.067717481 + u * 0.0123433146));
  float low = 0.55894318 + u * (0.145741618 + u * (-0.172026784 + u * (-0.102925584 + u * high)));
  return exponential(-x * x) * t * (0.510791356 + u * (0.687160953 + u * low));
}

// Below 1 a fit of erf(x) / x keeps the relative error small.
float error_function(float x) {
  float u = x * x;
  float high = -0.0268536911 + u * (0.00518809889 + u * (-0.000800818932 + u * 7.84725913e-05));
  float near_zero = x + x * (0.12837917 + u * (-0.376126256 + u * (0.112835822 + u * high)));
  return less(magnitude(x), 1.0) ? near_zero : with_sign_of(1.0 - error_tail(magnitude(x)), x);
}

float normal_distribution(float x) {
  float tail = 0.5 * error_tail(magnitude(x) * 0.707106781);
  return x < 0.0 ? tail : 1.0 - tail;
}

float soft_plus(float x) { return larger(x, 0.0) + logarithm_of_one_plus(exponential(-abs(x))); }

float formula(float x, float y, float a, float b, float c) {
  FORMULAS(float);
  FORMULA(sigmoid, logistic(x));
  FORMULA(silu, x * logistic(x));
  FORMULA(tanh, hyperbolic_tangent(x));
  FORMULA(erf, error_function(x));
  FORMULA(gelu, x * normal_distribution(x));
  FORMULA(gelu_tanh, x * logistic(1.59576912 * (x + 0.044715 * x * x * x)));
  FORMULA(elu, less(x, 0.0) ? exponential_minus_one(x * c) * (a * b) : x * b);
  FORMULA(softplus, less(b, x * a) ? x : soft_plus(x * a) / a);
  return chosen;
}
