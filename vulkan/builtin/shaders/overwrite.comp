#version 450
// A tensor in which some slices along one dim come from another.
#include "kernel.glsl"

const int kSelf = 1, kSource = 2, kRows = 3;

layout(push_constant) uniform Parameters {
  Divisor inner, size;
  uint source_size, start;
  Divisor stride;
};

uint row_of_slice(uint coordinate) {
  if (coordinate < start) return source_size;
  uint row = coordinate - start;
  return split_off(row, stride) == 0 ? row : source_size;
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
  uint within = split_off(outer, inner);
  uint row = source_row(split_off(outer, size));
  if (row >= source_size) return load(kSelf, index);
  return load(kSource, (outer * source_size + row) * inner.value + within);
}
