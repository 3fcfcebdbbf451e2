#version 450
// Running sums along a dim: each element adds its own chunk, up to itself, to the running sum of
// the chunks before. Those are [outer, inner, chunks].
#include "kernel.glsl"

const int kInput = 1, kChunkSums = 2;

layout(push_constant) uniform Parameters {
  Divisor inner, size, chunk_size;
  uint chunks;
};

Number compute(uint index) {
  uint outer = index;
  uint within = split_off(outer, inner);
  uint chunk = split_off(outer, size);
  uint place = split_off(chunk, chunk_size);
  Number total = Number(0);
  if (is_present(kChunkSums) && chunk > 0) {
    total = load(kChunkSums, (outer * inner.value + within) * chunks + chunk - 1);
  }
  for (uint k = 0; k <= place; ++k) {
    total = sum_of(total, load(kInput, index - (place - k) * inner.value));
  }
  return total;
}
