#version 450
// Takes the result of tiles.comp to the output's dtype and layout.
#include "kernel.glsl"
#include "epilogue.glsl"

struct Parameters {
  Number alpha, beta;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uvec3 at = walk(index);
  return scale_and_add_bias(Number(read_word(1, at.x), 0), op.alpha, op.beta, at.y);
}
