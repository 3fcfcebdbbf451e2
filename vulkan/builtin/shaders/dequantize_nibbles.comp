#version 450
// Rows of 4-bit weights, two to a byte and offset by 8, times the scale of their group. With
// indices, the rows that those name.
#include "kernel.glsl"

const int kWeights = 1, kScales = 2, kIndices = 3;

struct Parameters {
  Divisor columns, group_size;
  int rows;
  uint row_bytes, scale_row_stride, scale_group_stride;
  bool low_nibble_first;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint row = index;
  uint column = split_off(row, op.columns);
  if (is_present(kIndices)) row = load_index(kIndices, row, op.rows);
  uint pair = load_bits(kWeights, row * op.row_bytes + column / 2).x;
  uint nibble = (column % 2 == 0) == op.low_nibble_first ? pair & 15 : pair >> 4;

  uint group = column;
  split_off(group, op.group_size);
  float scale = load_real(kScales, row * op.scale_row_stride + group * op.scale_group_stride);
  return number_of(float(int(nibble) - 8) * scale);
}
