#version 450
// The maximum of each window, or its place in the plane: the first of equals, or the last NaN.
#include "kernel.glsl"
#include "window.glsl"

layout(push_constant) uniform Parameters { Window window; };

Number compute(uint index) {
  uint plane = index;
  ivec2 corner = corner_of(split_off_pixel(plane, window), window);
  Number best = kReal ? number_of(negated(kInfinity)) : Long(0, kSignBit);
  int place = -1;
  for (ivec2 tap = ivec2(0); tap.y < window.kernel.y; advance(tap, window)) {
    ivec2 pixel = corner + tap * window.dilation;
    if (!is_inside(pixel, window)) continue;
    Number value = load(1, position_of(plane, pixel, window));
    if (place < 0 || beats(value, best)) {
      best = value;
      place = int(position_of(0, pixel, window));
    }
  }
  FORMULAS(Number);
  FORMULA(values, best);
  FORMULA(indices, long_of(place));
  return chosen;
}
