#version 450
// start + index * step.
#include "kernel.glsl"

// A real is the sum of two floats, since the terms may cancel.
struct Parameters {
  Number start, start_rest, stride, stride_rest;
};
PARAMETERS(Parameters);

// The upper 12 bits of a mantissa. The product of two such numbers is exact.
float upper_half(float x) { return uintBitsToFloat(floatBitsToUint(x) & 0xFFFFF000u); }

// Adds to a sum that keeps its rounding errors in y.
void accumulate(inout vec2 sum, float term) {
  precise float total = sum.x + term;
  precise float taken = total - sum.x;
  precise float error = (sum.x - (total - taken)) + (term - taken);
  sum = vec2(total, sum.y + error);
}

Number compute(uint index) {
  if (kWhole) return plus(op.start, times(op.stride, Long(index, 0)));
  float upper = upper_half(real_of(op.stride));
  precise float lower = real_of(op.stride) - upper;
  vec2 sum =
      vec2(real_of(op.start), real_of(op.start_rest) + real_of(op.stride_rest) * float(index));
  [[unroll]] for (uint shift = 0; shift < 32; shift += 12) {
    float digit = float(index & (0xFFF00000u >> shift));
    accumulate(sum, digit * upper);
    accumulate(sum, digit * lower);
  }
  return number_of(is_finite(sum.x) ? sum.x + sum.y : sum.x);
}
