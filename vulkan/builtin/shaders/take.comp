#version 450
// Elements whose coordinate on one dim comes from an index tensor: gather, embedding and the like.
#include "kernel.glsl"

const int kSource = 1, kIndex = 2;

struct Parameters {
  int size;
  uint stride;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uvec3 at = walk(index);
  return load(kSource, at.x + load_index(kIndex, at.y, op.size) * op.stride);
}
