// Division of floats by their mantissas. A GPU's own may be 2.5 ULP off, which turns 6 / 3 into 1
// under floor, and it is undefined for divisors past 2^126.

bool is_regular(float x) { return is_finite(x) && !is_zero(x); }

// Rounded to nearest, for all x and y.
float divide(float x, float y) {
  int x_exponent, y_exponent;
  int dividend = int(decompose(x, x_exponent));
  int divisor = max(int(decompose(y, y_exponent)), 1);
  // The estimate is within a few units, so the remainder fits in a word though the product does
  // not.
  float inverse = 1.0 / float(divisor);
  int quotient = int(float(dividend) * inverse * 67108864.0);
  quotient += int(roundEven(float((dividend << 26) - quotient * divisor) * inverse));
  int remainder = (dividend << 26) - quotient * divisor;
  if (remainder < 0) --quotient;
  float value =
      compose(uint(2 * quotient + (remainder == 0 ? 0 : 1)), x_exponent - y_exponent - 27);

  if (is_zero(x) || !is_finite(y)) value = 0.0;
  if (is_zero(y) || !is_finite(x)) value = kInfinity;
  bool alike = !is_regular(x) && magnitude_bits(x) == magnitude_bits(y);
  if (is_nan(x) || is_nan(y) || alike) return kNaN;
  return uintBitsToFloat(floatBitsToUint(value) | (sign_bit(x) ^ sign_bit(y)));
}

// C's fmod: exact, with the sign of x.
float truncated_remainder(float x, float y) {
  if (!is_finite(x) || is_nan(y) || is_zero(y)) return kNaN;
  if (magnitude_bits(x) < magnitude_bits(y)) return x;
  int x_exponent, y_exponent;
  uint rest = decompose(x, x_exponent);
  uint divisor = decompose(y, y_exponent);
  int gap = x_exponent - y_exponent;
  do {
    rest = (rest << clamp(gap, 0, 8)) % divisor;
    gap -= 8;
  } while (gap > 0);
  return with_sign_of(compose(rest, y_exponent), x);
}
