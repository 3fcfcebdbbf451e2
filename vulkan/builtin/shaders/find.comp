#version 450
// For each chunk of each row, the first place that holds the row's target, or else the row's size.
// Chunks and the walk are as in reduce.comp.
#include "kernel.glsl"

const int kInput = 1, kTargets = 2;

struct Parameters {
  Divisor chunks;
  uint chunk_size, row_size;
};
PARAMETERS(Parameters);

bool matches(Number x, Number target) {
  return kReal ? is_nan(real_of(x)) || same(real_of(x), real_of(target)) : x == target;
}

Number compute(uint index) {
  uint row = index;
  uint begin = split_off(row, op.chunks) * op.chunk_size;
  Number target = load(kTargets, row);
  uint found = op.row_size;
  for (uint k = begin; k < min(begin + op.chunk_size, op.row_size); ++k) {
    if (matches(load(kInput, walk(row * op.row_size + k).x), target)) found = min(found, k);
  }
  return Long(found, 0);
}
