// Exponentials and logarithms on the whole range of floats. A driver's own log has a small absolute
// error near 1 but no relative accuracy, so it is not used.

const float kLog2E = 1.44269504;

// The driver's exp, of 3 + 2|x| ULP, with the ends that Vulkan leaves open.
float exponential(float x) {
  float value = x > 88.72284 ? kInfinity : x < -104.0 ? 0.0 : exp(x);
  return is_nan(x) ? x : value;
}

// exp(x) - 1 with a small relative error near zero too.
float exponential_minus_one(float x) {
  float n = roundEven(clamp(x, -20.0, 20.0) * kLog2E);
  precise float r = (x - n * 0.693359375) + n * 2.12194440e-4;
  float tail = 1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720 + r * (1.0 / 5040 + r * (1.0 / 40320))));
  float series = r + r * r * (0.5 + r * (1.0 / 6 + r * tail));
  float scale = intBitsToFloat((int(n) + 127) << 23);
  precise float value = scale * series + (scale - 1.0);
  if (magnitude_bits(x) < 0x33000000u) return x;
  return less(magnitude(x), 20.0) ? value : exponential(x) - 1.0;
}

// log(x) is the result plus `power` times log(2), for a finite x above zero.
float log_of_mantissa(float x, out float power) {
  int exponent;
  uint mantissa = decompose(x, exponent);
  bool halved = mantissa > 0xB504F3u;  // sqrt(2)
  power = float(exponent + (halved ? 24 : 23));
  float f = uintBitsToFloat(mantissa + (halved ? 0x3E800000u : 0x3F000000u)) - 1.0;
  float s = f / (2.0 + f);
  float z = s * s;
  precise float value = f - s * (f - z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9)))));
  return value;
}

// log(x) in the base in which 2 has the logarithm `of_two`, and e has `of_e`.
float logarithm_in(float x, float of_two, float of_e) {
  float power;
  float fraction = log_of_mantissa(x, power);
  float value = is_finite(x) ? power * of_two + fraction * of_e : x;
  return is_zero(x) ? negated(kInfinity) : sign_bit(x) != 0 ? kNaN : value;
}

float logarithm(float x) { return logarithm_in(x, 0.693147181, 1.0); }
float binary_logarithm(float x) { return logarithm_in(x, 1.0, kLog2E); }

// log(1 + x), corrected by what the addition rounded away.
float logarithm_of_one_plus(float x) {
  precise float sum = 1.0 + x;
  precise float lost = x - (sum - 1.0);
  float correction = less(0.0, sum) && less(sum, 1e9) ? lost / sum : 0.0;
  return magnitude_bits(x) < 0x33000000u ? x : logarithm(sum) + correction;
}

// exp(-|x|) is at most 1, so nothing overflows.
float logistic(float x) {
  float small = exponential(-abs(x));
  return (x >= 0.0 ? 1.0 : small) / (1.0 + small);
}
