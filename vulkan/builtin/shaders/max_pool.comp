#version 450
// The maximum of each window, or its place in the plane: the first of equals, or the last NaN.
#include "kernel.glsl"
#include "window.glsl"

struct Parameters {
  Window window;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint plane = index;
  ivec2 corner = corner_of(split_off_pixel(plane, op.window), op.window);
  Number best = kReal ? number_of(negated(kInfinity)) : Long(0, kSignBit);
  int place = -1;
  for (ivec2 tap = ivec2(0); tap.y < op.window.kernel.y; advance(tap, op.window)) {
    ivec2 pixel = corner + tap * op.window.dilation;
    if (!is_inside(pixel, op.window)) continue;
    Number value = load(1, position_of(plane, pixel, op.window));
    if (place < 0 || beats(value, best)) {
      best = value;
      place = int(position_of(0, pixel, op.window));
    }
  }
  FORMULAS(Number);
  FORMULA(values, best);
  FORMULA(indices, long_of(place));
  return chosen;
}
