#version 450
// The elements on and below a diagonal of each matrix.
#include "kernel.glsl"

layout(push_constant) uniform Parameters {
  Divisor columns, rows;
  int diagonal;
};

Number compute(uint index) {
  uint rest = index;
  int column = int(split_off(rest, columns));
  int row = int(split_off(rest, rows));
  return column - row <= diagonal ? load(1, index) : Number(0);
}
