#version 450
// A matrix product one output element at a time: for small and integer ones. The walk leads to the
// start of a row on the left, to the start of a column on the right, and to the bias.
#include "kernel.glsl"
#include "epilogue.glsl"

const int kLeft = 1, kRight = 2;

struct Parameters {
  Number alpha, beta;
  uint depth, left_stride, right_stride;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uvec3 at = walk(index);
  Number total = Number(0);
  for (uint k = 0; k < op.depth; ++k) {
    Number left = load(kLeft, at.x + k * op.left_stride);
    total = sum_of(total, product_of(left, load(kRight, at.y + k * op.right_stride)));
  }
  return scale_and_add_bias(total, op.alpha, op.beta, at.z);
}
