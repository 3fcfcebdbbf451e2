#version 450
// Adds one more index tensor's share to positions in the indexed tensor.
#include "kernel.glsl"

const int kIndex = 1, kOffsets = 2;

struct Parameters {
  int size;
  uint stride;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint earlier = is_present(kOffsets) ? load_bits(kOffsets, index).x : 0;
  return Number(earlier + load_index(kIndex, walk(index).x, op.size) * op.stride, 0);
}
