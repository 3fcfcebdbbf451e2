#version 450
// Samples planes at the places that a grid gives. The walk leads to the plane and to the place.
#include "kernel.glsl"
#include "division.glsl"

const int kInput = 1, kGrid = 2;
const uint kBilinear = 0, kNearest = 1, kBicubic = 2;
const uint kZeros = 0, kBorder = 1, kReflection = 2;

layout(push_constant) uniform Parameters {
  int width, height;
  uint interpolation, padding;
  bool align_corners;
};

// From [-1, 1] to pixels.
float unnormalize(float coordinate, int size) {
  precise float half_span = 0.5 * float(align_corners ? size - 1 : size);
  precise float pixels = (coordinate + 1.0) * half_span - (align_corners ? 0.0 : 0.5);
  return pixels;
}

float reflect_into(float coordinate, int size) {
  float low = align_corners ? 0.0 : -0.5;
  float period = 2.0 * float(align_corners ? size - 1 : size);
  precise float phase = truncated_remainder(abs(coordinate - low), period);
  precise float reflected = smaller(phase, period - phase) + low;
  return reflected;
}

float apply_padding(float coordinate, int size) {
  if (padding == kZeros) return coordinate;
  if (padding == kReflection) coordinate = reflect_into(coordinate, size);
  return is_nan(coordinate) ? 0.0 : clamped(coordinate, 0.0, float(size - 1));
}

// Keys' cubic with a = -0.75.
float cubic_weight(float d) {
  return d <= 1.0 ? (1.25 * d - 2.25) * d * d + 1.0 : ((-0.75 * d + 3.75) * d - 6.0) * d + 3.0;
}

// The pixel of one tap along one axis, or -1 outside the plane.
int tap_pixel(float place, int tap, int size, out float weight) {
  float pixel = interpolation == kNearest ? round_to_even(place) : round_down(place);
  precise float gap = abs((place - pixel) - float(tap));
  weight = interpolation == kNearest ? 1.0 : interpolation == kBicubic ? cubic_weight(gap) : 1.0 - gap;
  if (interpolation == kBilinear && tap == 1) weight = place - pixel;
  pixel += float(tap);
  if (interpolation == kBicubic) pixel = apply_padding(pixel, size);
  return at_most(0.0, pixel) && less(pixel, float(size)) ? int(pixel) : -1;
}

float place_of(uint position, int size) {
  float place = unnormalize(load_real(kGrid, position), size);
  return interpolation == kBicubic ? place : apply_padding(place, size);
}

Number compute(uint index) {
  uvec3 at = walk(index);
  vec2 place = vec2(place_of(at.y, width), place_of(at.y + 1, height));
  int first = interpolation == kBicubic ? -1 : 0;
  int last = interpolation == kBicubic ? 2 : interpolation == kBilinear ? 1 : 0;
  float total = 0.0;
  for (int row = first; row <= last; ++row) {
    vec2 weights;
    int y = tap_pixel(place.y, row, height, weights.y);
    for (int column = first; column <= last; ++column) {
      int x = tap_pixel(place.x, column, width, weights.x);
      float value = x >= 0 && y >= 0 ? load_real(kInput, at.x + y * width + x) : 0.0;
      total += weights.x * weights.y * value;
    }
  }
  return number_of(total);
}
