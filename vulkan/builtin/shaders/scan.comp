#version 450
// Running sums along a dim: each element adds its own chunk, up to itself, to the running sum of
// the chunks before. Those are [outer, inner, chunks].
#include "kernel.glsl"

const int kInput = 1, kChunkSums = 2;

struct Parameters {
  Divisor inner, size, chunk_size;
  uint chunks;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint outer = index;
  uint within = split_off(outer, op.inner);
  uint chunk = split_off(outer, op.size);
  uint place = split_off(chunk, op.chunk_size);
  Number total = Number(0);
  if (is_present(kChunkSums) && chunk > 0) {
    total = load(kChunkSums, (outer * op.inner.value + within) * op.chunks + chunk - 1);
  }
  for (uint k = 0; k <= place; ++k) {
    total = sum_of(total, load(kInput, index - (place - k) * op.inner.value));
  }
  return total;
}
