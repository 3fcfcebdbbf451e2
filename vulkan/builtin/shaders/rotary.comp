#version 450
// Turns each pair of neighbours by an angle, whose place the walk gives.
#include "kernel.glsl"

const int kInput = 1, kCosines = 2, kSines = 3;

Number compute(uint index) {
  uint angle = walk(index).x;
  float along = load_real(kInput, index) * load_real(kCosines, angle);
  float across = load_real(kInput, index ^ 1) * load_real(kSines, angle);
  return number_of(index % 2 == 0 ? along - across : along + across);
}
