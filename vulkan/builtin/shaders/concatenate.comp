#version 450
// Up to three tensors, one after the other along a dim.
#include "kernel.glsl"

// The elements from that dim inward: of the output, and of each input.
layout(push_constant) uniform Parameters {
  Divisor block;
  uint first, second, third;
};

Number compute(uint index) {
  uint at = split_off(index, block);
  if (at < first) return load(1, index * first + at);
  if (at < first + second) return load(2, index * second + at - first);
  return is_present(3) ? load(3, index * third + at - first - second) : Number(0);
}
