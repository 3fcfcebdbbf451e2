// The driver's square roots, with the values that Vulkan leaves open. Subnormals are scaled into
// the normal range first, where no driver flushes them.

bool is_subnormal(float x) { return magnitude_bits(x) < 0x00800000u; }

// A subnormal times 2^150, and any other x as it is.
float scaled_up(float x) { return is_subnormal(x) ? float(int(2 * magnitude_bits(x))) : x; }

float square_root(float x) {
  float value = sqrt(scaled_up(x)) * (is_subnormal(x) ? uintBitsToFloat(52u << 23) : 1.0);
  return less(x, 0.0) ? kNaN : is_zero(x) || !is_finite(x) ? x : value;
}

float inverse_square_root(float x) {
  if (less(x, 0.0) || is_nan(x)) return kNaN;
  float value = inversesqrt(scaled_up(x)) * (is_subnormal(x) ? uintBitsToFloat(202u << 23) : 1.0);
  return is_zero(x) ? with_sign_of(kInfinity, x) : is_finite(x) ? value : 0.0;
}
