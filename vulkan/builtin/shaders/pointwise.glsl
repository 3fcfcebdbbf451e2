// The frame of the pointwise kernels: define `apply` for one element of each operand.
#include "number.glsl"
#include "walk.glsl"

struct Parameters {
  Number scalars[3];  // Without a second tensor, the first of these takes its place.
};
PARAMETERS(Parameters);

Number apply(Number x, Number y);

// An aligned operand's texel has the output's coordinates, so one read serves all four lanes.
bool shares_texels(int slot) { return kAligned && is_texture(slot) && !is_wide(slot); }

Number operand(int slot, uvec4 texel, uint lane, uint position) {
  return shares_texels(slot) ? decode(slot, uvec2(lane_of(texel, lane), 0)) : load(slot, position);
}

void main() {
  if (invocation() >= tensors[kOutput].quad_count) return;
  Quad quad = output_quad(invocation());
  uvec4 first = shares_texels(1) ? read_texel(1, quad.texel) : uvec4(0);
  uvec4 second = shares_texels(2) ? read_texel(2, quad.texel) : uvec4(0);
  [[dont_unroll]] for (uint lane = 0; lane < quad.lanes; ++lane) {
    uint index = quad.first + lane * quad.stride;
    uvec2 positions = kAligned ? uvec2(index) : walk(index).xy;
    Number x = operand(1, first, lane, positions.x);
    Number y = is_present(2) ? operand(2, second, lane, positions.y) : op.scalars[0];
    set_lane(quad, lane, encode(apply(x, y)));
  }
  store_quad(quad);
}
