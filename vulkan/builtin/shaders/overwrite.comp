#version 450
// A tensor in which some slices along one dim come from another.
#include "kernel.glsl"

const int kSelf = 1, kSource = 2, kRows = 3;

struct Parameters {
  Divisor inner, size;
  uint source_size, start;
  Divisor stride;
};
PARAMETERS(Parameters);

uint row_of_slice(uint coordinate) {
  if (coordinate < op.start) return op.source_size;
  uint row = coordinate - op.start;
  return split_off(row, op.stride) == 0 ? row : op.source_size;
}

// The source's slice that goes to `coordinate`, or one past its last.
uint source_row(uint coordinate) {
  FORMULAS(uint);
  FORMULA(slice, row_of_slice(coordinate));
  FORMULA(indexed, load_bits(kRows, coordinate).x);
  return chosen;
}

Number compute(uint index) {
  uint outer = index;
  uint within = split_off(outer, op.inner);
  uint row = source_row(split_off(outer, op.size));
  if (row >= op.source_size) return load(kSelf, index);
  return load(kSource, (outer * op.source_size + row) * op.inner.value + within);
}
