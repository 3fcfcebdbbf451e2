// Division of int64.

struct Division {
  Long quotient, remainder;
};

// Toward zero, one bit at a time unless both numbers fit in a word. PyTorch refuses to divide by
// zero; here that divides by one.
Division divide(Long x, Long y) {
  Long divisor = is_zero(y) ? Long(1, 0) : magnitude(y);
  Long quotient = magnitude(x);
  Long rest = Long(0);
  bool narrow = (quotient.y | divisor.y) == 0;
  if (narrow) {
    uint low = max(divisor.x, 1u);
    rest.x = quotient.x % low;
    quotient.x /= low;
  }
  for (uint bit = narrow ? 64 : 0; bit < 64; ++bit) {
    rest = shifted_left(rest, 1) | Long(quotient.y >> 31, 0);
    quotient = shifted_left(quotient, 1);
    if (!less_unsigned(rest, divisor)) {
      rest = minus(rest, divisor);
      quotient.x |= 1;
    }
  }
  return Division(is_negative(x) != is_negative(y) ? negated(quotient) : quotient,
                  is_negative(x) ? negated(rest) : rest);
}
