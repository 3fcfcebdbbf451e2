// Int64 in two's complement as a low and a high word, since shaderInt64 is optional. Arithmetic
// wraps around.

#define Long uvec2

Long long_of(int value) { return Long(value, value >> 31); }
Long long_of(bool value) { return Long(value ? 1 : 0, 0); }
bool is_zero(Long x) { return (x.x | x.y) == 0; }
bool is_negative(Long x) { return int(x.y) < 0; }
bool less(Long x, Long y) { return x.y == y.y ? x.x < y.x : int(x.y) < int(y.y); }
bool less_unsigned(Long x, Long y) { return x.y == y.y ? x.x < y.x : x.y < y.y; }
Long larger(Long x, Long y) { return less(x, y) ? y : x; }
Long smaller(Long x, Long y) { return less(y, x) ? y : x; }
Long clamped(Long x, Long low, Long high) { return smaller(larger(x, low), high); }

Long plus(Long x, Long y) {
  uint low = x.x + y.x;
  return Long(low, x.y + y.y + (low < x.x ? 1 : 0));
}

Long negated(Long x) { return plus(~x, Long(1, 0)); }
Long minus(Long x, Long y) { return plus(x, negated(y)); }
Long magnitude(Long x) { return is_negative(x) ? negated(x) : x; }

Long times(Long x, Long y) {
  uint high, low;
  umulExtended(x.x, y.x, high, low);
  return Long(low, high + x.x * y.y + x.y * y.x);
}

// For a count below 32.
Long shifted_left(Long x, uint count) {
  return Long(x.x << count, (x.y << count) | (x.x >> 1 >> (31 - count)));
}

// To nearest, with ties to even.
float real_of_long(Long x) {
  Long rest = magnitude(x);
  int exponent = 33;
  if (rest.y == 0) {
    rest = rest.yx;
    exponent = 1;
  }
  int lead = 31 - max(findMSB(rest.y), 0);
  rest = shifted_left(rest, lead);
  uint sticky = (rest.x | (rest.y & 1)) == 0 ? 0 : 1;
  float value = compose((rest.y >> 1) | sticky, exponent - lead);
  return is_negative(x) ? negated(value) : value;
}

// Toward zero. NaN and what lies past int64 give 0.
Long long_of_real(float x) {
  int exponent;
  uint mantissa = decompose(x, exponent);
  Long value = exponent < 0    ? Long(mantissa >> min(-exponent, 31), 0)
               : exponent < 32 ? shifted_left(Long(mantissa, 0), exponent & 31)
                               : Long(0, mantissa << (exponent & 31));
  if (exponent > 39 && floatBitsToUint(x) != 0xDF000000u) return Long(0);  // -2^63 still fits.
  return sign_bit(x) == 0 ? value : negated(value);
}
