#version 450
// Floats to integers under a scale and a zero point, with ties to even.
#include "kernel.glsl"

layout(push_constant) uniform Parameters {
  float inverse_scale, zero_point;
  int low, high;
};

Number compute(uint index) {
  float level = round_to_even(load_real(1, index) * inverse_scale) + zero_point;
  // The limits of int32 round as floats, so the exact ones are applied afterwards.
  Long whole = long_of_real(clamped(level, float(low), float(high)));
  return clamped(whole, long_of(low), long_of(high));
}
