#version 450
// Up to three tensors, one after the other along a dim.
#include "kernel.glsl"

// The elements from that dim inward: of the output, and of each input.
struct Parameters {
  Divisor block;
  uint first, second, third;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint at = split_off(index, op.block);
  if (at < op.first) return load(1, index * op.first + at);
  if (at < op.first + op.second) return load(2, index * op.second + at - op.first);
  return is_present(3) ? load(3, index * op.third + at - op.first - op.second) : Number(0);
}
