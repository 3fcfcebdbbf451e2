#version 450
// Pointwise ops on integers and bools, in 64 bits. The store cuts the result to the dtype.
#include "pointwise.glsl"
#include "long_division.glsl"

const Long kZero = Long(0), kOne = Long(1, 0);

Division divide_down(Long x, Long y) {
  Division result = divide(x, y);
  if (is_zero(result.remainder) || is_negative(x) == is_negative(y)) return result;
  return Division(minus(result.quotient, kOne), plus(result.remainder, y));
}

Long power(Long base, Long exponent) {
  // Only 1 and -1 have an inverse, and it is the number itself.
  if (is_negative(exponent) && magnitude(base) != kOne) return kZero;
  Long value = kOne;
  while (!is_zero(exponent)) {
    if (exponent.x % 2 == 1) value = times(value, base);
    base = times(base, base);
    exponent = Long((exponent.x >> 1) | (exponent.y << 31), exponent.y >> 1);
  }
  return value;
}

Long apply(Long x, Long y) {
  Long a = op.scalars[0], b = op.scalars[1];
  FORMULAS(Long);
  FORMULA(add, plus(x, times(a, y)));
  FORMULA(sub, minus(x, times(a, y)));
  FORMULA(mul, times(x, y));
  FORMULA(div_trunc, divide(x, y).quotient);
  FORMULA(div_floor, divide_down(x, y).quotient);
  FORMULA(fmod, divide(x, y).remainder);
  FORMULA(remainder, divide_down(x, y).remainder);
  FORMULA(pow, power(x, y));
  FORMULA(neg, negated(x));
  FORMULA(abs, magnitude(x));
  FORMULA(sign, clamped(x, ~kZero, kOne));
  FORMULA(minimum, smaller(x, y));
  FORMULA(maximum, larger(x, y));
  FORMULA(clamp, clamped(x, a, b));
  FORMULA(relu, larger(x, kZero));
  FORMULA(relu6, clamped(x, kZero, Long(6, 0)));
  FORMULA(eq, long_of(x == y));
  FORMULA(ne, long_of(x != y));
  FORMULA(lt, long_of(less(x, y)));
  FORMULA(le, long_of(!less(y, x)));
  FORMULA(gt, long_of(less(y, x)));
  FORMULA(ge, long_of(!less(x, y)));
  FORMULA(bitwise_and, x & y);
  FORMULA(bitwise_or, x | y);
  FORMULA(bitwise_not, ~x);
  return chosen;
}
