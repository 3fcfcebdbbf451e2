#version 450
// Nearest and bilinear resizing of planes. Pairs are (x, y).
#include "kernel.glsl"

struct Parameters {
  Divisor output_width, output_height;
  ivec2 input_size;
  vec2 scale;    // Input pixels to an output pixel.
  float center;  // Where in a pixel its sample lies: 0 if the corners are aligned, else 0.5.
};
PARAMETERS(Parameters);

uint position_of(uint plane, ivec2 pixel) {
  ivec2 inside = min(pixel, op.input_size - 1);
  return (plane * op.input_size.y + inside.y) * op.input_size.x + inside.x;
}

Number nearest(uint plane, vec2 pixel) {
  return load(1, position_of(plane, ivec2(pixel * op.scale)));
}

Number bilinear(uint plane, vec2 pixel) {
  precise vec2 source = max(op.scale * (pixel + op.center) - op.center, 0.0);
  ivec2 corner = min(ivec2(source), op.input_size - 1);
  vec2 beyond = clamp(source - vec2(corner), 0.0, 1.0);
  // A dim that keeps its size is copied, so a NaN does not spread along it.
  ivec2 reach =
      ivec2(notEqual(op.input_size, ivec2(op.output_width.value, op.output_height.value)));
  float total = 0.0;
  [[dont_unroll]] for (int tap = 0; tap < 4; ++tap) {
    ivec2 side = ivec2(tap & 1, tap >> 1);
    vec2 weights = mix(1.0 - beyond, beyond, bvec2(side));
    total += weights.x * weights.y * load_real(1, position_of(plane, corner + side * reach));
  }
  return number_of(total);
}

Number compute(uint index) {
  uint plane = index;
  vec2 pixel;
  pixel.x = float(split_off(plane, op.output_width));
  pixel.y = float(split_off(plane, op.output_height));
  FORMULAS(Number);
  FORMULA(nearest, nearest(plane, pixel));
  FORMULA(bilinear, bilinear(plane, pixel));
  return chosen;
}
