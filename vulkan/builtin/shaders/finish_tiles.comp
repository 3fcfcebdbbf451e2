#version 450
// Takes the result of tiles.comp to the output's dtype and layout.
#include "kernel.glsl"
#include "epilogue.glsl"

layout(push_constant) uniform Parameters { Number alpha, beta; };

Number compute(uint index) {
  uvec3 at = walk(index);
  return scale_and_add_bias(Number(read_word(1, at.x), 0), alpha, beta, at.y);
}
