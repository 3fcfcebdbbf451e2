#version 450
// Convolution one output element at a time: for small, depthwise, transposed and integer ones.
#include "kernel.glsl"
#include "window.glsl"

const int kInput = 1, kWeight = 2, kBias = 3;

struct Parameters {
  Window window;
  Divisor group_outputs, groups;
  uint group_inputs;
  // In the weight, from one group, output channel and input channel to the next.
  uint group_stride, output_stride, input_stride;
};
PARAMETERS(Parameters);

// The input pixel that a transposed convolution spreads to `target`, or one outside the input.
ivec2 pixel_reaching(ivec2 target) {
  uvec2 pixel = uvec2(max(target, 0)) / uvec2(op.window.stride);
  return ivec2(pixel) * op.window.stride == target ? ivec2(pixel) : ivec2(-1);
}

ivec2 input_pixel(ivec2 pixel, ivec2 tap) {
  FORMULAS(ivec2);
  FORMULA(forward, corner_of(pixel, op.window) + tap * op.window.dilation);
  FORMULA(transposed, pixel_reaching(pixel + op.window.padding - tap * op.window.dilation));
  return chosen;
}

Number compute(uint index) {
  uint image = index;
  ivec2 pixel = split_off_pixel(image, op.window);
  uint channel = split_off(image, op.group_outputs);
  uint first_plane = image * op.group_inputs;
  uint group = split_off(image, op.groups);
  uint weights = group * op.group_stride + channel * op.output_stride;

  Number total = Number(0);
  for (ivec2 tap = ivec2(0); tap.y < op.window.kernel.y; advance(tap, op.window), ++weights) {
    ivec2 source = input_pixel(pixel, tap);
    uint channels = is_inside(source, op.window) ? op.group_inputs : 0;
    for (uint k = 0; k < channels; ++k) {
      Number value = load(kInput, position_of(first_plane + k, source, op.window));
      total = sum_of(total, product_of(value, load(kWeight, weights + k * op.input_stride)));
    }
  }
  if (!is_present(kBias)) return total;
  return sum_of(total, load(kBias, group * op.group_outputs.value + channel));
}
