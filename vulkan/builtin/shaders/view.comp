#version 450
// view_copy and casts, by direct lookup: each lane of the output reads the source's element at the
// same row-major position, from any packing to any packing.
#include "kernel.glsl"

Number compute(uint index) {
  Number value = load(1, index);
  FORMULAS(Number);
  FORMULA(keep, value);
  FORMULA(truncate, long_of_real(real_of(value)));
  return chosen;
}
