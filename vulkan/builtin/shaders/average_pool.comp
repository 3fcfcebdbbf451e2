#version 450
// The mean of each window.
#include "kernel.glsl"
#include "division.glsl"
#include "long_division.glsl"
#include "window.glsl"

struct Parameters {
  Window window;
  bool count_padding;
  int divisor_override;  // 0 for none.
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint plane = index;
  ivec2 begin = corner_of(split_off_pixel(plane, op.window), op.window);
  // With ceil_mode a window may reach past the padding, and that part never counts.
  ivec2 end = min(begin + op.window.kernel, op.window.input_size + op.window.padding);
  ivec2 first = max(begin, 0), last = min(end, op.window.input_size) - 1;
  if (any(lessThan(last, first))) return Number(0);

  Number total = Number(0);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      total = sum_of(total, load(1, position_of(plane, ivec2(x, y), op.window)));
    }
  }
  ivec2 counted = op.count_padding ? end - begin : last - first + 1;
  int divisor = op.divisor_override != 0 ? op.divisor_override : counted.x * counted.y;
  if (kWhole) return divide(total, long_of(divisor)).quotient;
  return number_of(divide(real_of(total), float(divisor)));
}
