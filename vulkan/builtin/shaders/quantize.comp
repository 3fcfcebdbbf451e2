#version 450
// Floats to integers under a scale and a zero point, with ties to even.
#include "kernel.glsl"

struct Parameters {
  float inverse_scale, zero_point;
  int low, high;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  float level = round_to_even(load_real(1, index) * op.inverse_scale) + op.zero_point;
  // The limits of int32 round as floats, so the exact ones are applied afterwards.
  Long whole = long_of_real(clamped(level, float(op.low), float(op.high)));
  return clamped(whole, long_of(op.low), long_of(op.high));
}
