#version 450
// One of two broadcast operands, by a condition.
#include "kernel.glsl"

Number compute(uint index) {
  uvec3 at = walk(index);
  return load_bits(1, at.x).x != 0 ? load(2, at.y) : load(3, at.z);
}
