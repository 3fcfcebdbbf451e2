#version 450
// The elements on and below a diagonal of each matrix.
#include "kernel.glsl"

struct Parameters {
  Divisor columns, rows;
  int diagonal;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint rest = index;
  int column = int(split_off(rest, op.columns));
  int row = int(split_off(rest, op.rows));
  return column - row <= op.diagonal ? load(1, index) : Number(0);
}
