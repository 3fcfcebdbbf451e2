// The frame of most kernels: define `compute`, the output's element at a row-major position.
#include "number.glsl"
#include "walk.glsl"

Number compute(uint index);

void main() {
  if (invocation() >= tensors[kOutput].quad_count) return;
  Quad quad = output_quad(invocation());
  // Unrolling would make four times the code for a driver to compile.
  [[dont_unroll]] for (uint lane = 0; lane < quad.lanes; ++lane) {
    set_lane(quad, lane, encode(compute(quad.first + lane * quad.stride)));
  }
  store_quad(quad);
}
