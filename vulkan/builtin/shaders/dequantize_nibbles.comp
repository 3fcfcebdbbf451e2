#version 450
// Rows of 4-bit weights, two to a byte and offset by 8, times the scale of their group. With
// indices, the rows that those name.
#include "kernel.glsl"

const int kWeights = 1, kScales = 2, kIndices = 3;

layout(push_constant) uniform Parameters {
  Divisor columns, group_size;
  int rows;
  uint row_bytes, scale_row_stride, scale_group_stride;
  bool low_nibble_first;
};

Number compute(uint index) {
  uint row = index;
  uint column = split_off(row, columns);
  if (is_present(kIndices)) row = load_index(kIndices, row, rows);
  uint pair = load_bits(kWeights, row * row_bytes + column / 2).x;
  uint nibble = (column % 2 == 0) == low_nibble_first ? pair & 15 : pair >> 4;

  uint group = column;
  split_off(group, group_size);
  float scale = load_real(kScales, row * scale_row_stride + group * scale_group_stride);
  return number_of(float(int(nibble) - 8) * scale);
}
