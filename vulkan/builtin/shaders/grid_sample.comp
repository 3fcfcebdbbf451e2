#version 450
// Samples planes at the places that a grid gives. The walk leads to the plane and to the place.
#include "kernel.glsl"
#include "division.glsl"

const int kInput = 1, kGrid = 2;
const uint kBilinear = 0, kNearest = 1, kBicubic = 2;
const uint kZeros = 0, kBorder = 1, kReflection = 2;

struct Parameters {
  int width, height;
  uint interpolation, padding;
  bool align_corners;
};
PARAMETERS(Parameters);

// From [-1, 1] to pixels.
float unnormalize(float coordinate, int size) {
  precise float half_span = 0.5 * float(op.align_corners ? size - 1 : size);
  precise float pixels = (coordinate + 1.0) * half_span - (op.align_corners ? 0.0 : 0.5);
  return pixels;
}

float reflect_into(float coordinate, int size) {
  float low = op.align_corners ? 0.0 : -0.5;
  float period = 2.0 * float(op.align_corners ? size - 1 : size);
  precise float phase = truncated_remainder(abs(coordinate - low), period);
  precise float reflected = smaller(phase, period - phase) + low;
  return reflected;
}

float apply_padding(float coordinate, int size) {
  if (op.padding == kZeros) return coordinate;
  if (op.padding == kReflection) coordinate = reflect_into(coordinate, size);
  return is_nan(coordinate) ? 0.0 : clamped(coordinate, 0.0, float(size - 1));
}

// Keys' cubic with a = -0.75.
float cubic_weight(float d) {
  return d <= 1.0 ? (1.25 * d - 2.25) * d * d + 1.0 : ((-0.75 * d + 3.75) * d - 6.0) * d + 3.0;
}

// The pixel of one tap along one axis, or -1 outside the plane.
int tap_pixel(float place, int tap, int size, out float weight) {
  float pixel = op.interpolation == kNearest ? round_to_even(place) : round_down(place);
  precise float gap = abs((place - pixel) - float(tap));
  weight = op.interpolation == kNearest   ? 1.0
           : op.interpolation == kBicubic ? cubic_weight(gap)
                                          : 1.0 - gap;
  if (op.interpolation == kBilinear && tap == 1) weight = place - pixel;
  pixel += float(tap);
  if (op.interpolation == kBicubic) pixel = apply_padding(pixel, size);
  return at_most(0.0, pixel) && less(pixel, float(size)) ? int(pixel) : -1;
}

float place_of(uint position, int size) {
  float place = unnormalize(load_real(kGrid, position), size);
  return op.interpolation == kBicubic ? place : apply_padding(place, size);
}

Number compute(uint index) {
  uvec3 at = walk(index);
  vec2 place = vec2(place_of(at.y, op.width), place_of(at.y + 1, op.height));
  int first = op.interpolation == kBicubic ? -1 : 0;
  int last = op.interpolation == kBicubic ? 2 : op.interpolation == kBilinear ? 1 : 0;
  float total = 0.0;
  for (int row = first; row <= last; ++row) {
    vec2 weights;
    int y = tap_pixel(place.y, row, op.height, weights.y);
    for (int column = first; column <= last; ++column) {
      int x = tap_pixel(place.x, column, op.width, weights.x);
      float value = x >= 0 && y >= 0 ? load_real(kInput, at.x + y * op.width + x) : 0.0;
      total += weights.x * weights.y * value;
    }
  }
  return number_of(total);
}
