#version 450
// The mean of each window.
#include "kernel.glsl"
#include "division.glsl"
#include "long_division.glsl"
#include "window.glsl"

layout(push_constant) uniform Parameters {
  Window window;
  bool count_padding;
  int divisor_override;  // 0 for none.
};

Number compute(uint index) {
  uint plane = index;
  ivec2 begin = corner_of(split_off_pixel(plane, window), window);
  // With ceil_mode a window may reach past the padding, and that part never counts.
  ivec2 end = min(begin + window.kernel, window.input_size + window.padding);
  ivec2 first = max(begin, 0), last = min(end, window.input_size) - 1;
  if (any(lessThan(last, first))) return Number(0);

  Number total = Number(0);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      total = sum_of(total, load(1, position_of(plane, ivec2(x, y), window)));
    }
  }
  ivec2 counted = count_padding ? end - begin : last - first + 1;
  int divisor = divisor_override != 0 ? divisor_override : counted.x * counted.y;
  if (kWhole) return divide(total, long_of(divisor)).quotient;
  return number_of(divide(real_of(total), float(divisor)));
}
