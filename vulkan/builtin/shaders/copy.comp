#version 450
// A strided view, with a constant in the padding around it: permute, slice, flip, repeat, pad and
// the like.
#include "kernel.glsl"

struct Parameters {
  Number padding;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  bool inside;
  uint source = walk(index, inside).x;
  return inside ? load(1, source) : op.padding;
}
