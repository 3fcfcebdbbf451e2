#version 450
// Large convolutions and matrix products, which are convolutions with one tap. An invocation keeps
// a tile of 8 pixels by 8 output channels in registers. All tensors are float32 and padded with
// zeros. The operands are textures, which lavapipe reads four times as fast as buffers.
//   input   [group, image, y, x, depth]
//   weights [group, tap, depth, channel]
//   sums    [group, pixel, channel]
#include "interface.glsl"
#include "window.glsl"

layout(binding = 0) writeonly restrict buffer Sums { vec4 sums[]; };

const uint kGuard = kGuardWords / 4;
const uint kPixels = 8, kChannelQuads = 2;

struct Parameters {
  Window window;
  Divisor channel_tiles, pixel_tiles;
  uint groups, images, depth_quads;
};
PARAMETERS(Parameters);

// The operands are sequences of texels, folded as in ops/tiles.cpp.
ivec3 folded(uint texel) { return ivec3(texel & 255, (texel >> 8) & 255, texel >> 16); }

void main() {
  uint group = invocation();
  uint first_quad = split_off(group, op.channel_tiles) * kChannelQuads;
  uint first_pixel = split_off(group, op.pixel_tiles) * kPixels;
  if (group >= op.groups) return;
  uint row_quads = op.channel_tiles.value * kChannelQuads;

  vec4 tile[kPixels][kChannelQuads];
  [[unroll]] for (uint p = 0; p < kPixels; ++p) {
    [[unroll]] for (uint q = 0; q < kChannelQuads; ++q) tile[p][q] = vec4(0);
  }

  uint taps = op.window.kernel.x * op.window.kernel.y;
  uint weight_row = group * taps * 4 * op.depth_quads * row_quads + first_quad;
  for (ivec2 tap = ivec2(0); tap.y < op.window.kernel.y; advance(tap, op.window)) {
    uint sources[kPixels];
    uint masks[kPixels];
    [[unroll]] for (uint p = 0; p < kPixels; ++p) {
      uint image = first_pixel + p;
      ivec2 pixel =
          corner_of(split_off_pixel(image, op.window), op.window) + tap * op.window.dilation;
      bool inside = image < op.images && is_inside(pixel, op.window);
      uint position = inside ? position_of(group * op.images + image, pixel, op.window) : 0;
      sources[p] = position * op.depth_quads;
      masks[p] = inside ? ~0u : 0u;
    }
    for (uint k = 0; k < op.depth_quads; ++k, weight_row += 4 * row_quads) {
      mat4 block[kChannelQuads];
      [[unroll]] for (uint q = 0; q < kChannelQuads; ++q) {
        [[unroll]] for (uint i = 0; i < 4; ++i) {
          block[q][i] = uintBitsToFloat(imageLoad(image2, folded(weight_row + i * row_quads + q)));
        }
      }
      [[unroll]] for (uint p = 0; p < kPixels; ++p) {
        vec4 values = uintBitsToFloat(imageLoad(image1, folded(sources[p] + k)) & masks[p]);
        [[unroll]] for (uint q = 0; q < kChannelQuads; ++q) tile[p][q] += block[q] * values;
      }
    }
  }

  uint target =
      kGuard + (group * op.pixel_tiles.value * kPixels + first_pixel) * row_quads + first_quad;
  [[unroll]] for (uint p = 0; p < kPixels; ++p) {
    [[unroll]] for (uint q = 0; q < kChannelQuads; ++q) {
      sums[target + p * row_quads + q] = tile[p][q];
    }
  }
}
