// The sliding window of convolution and pooling. ops/window.h is the host's half. Pairs are (x, y).

struct Window {
  Divisor output_width, output_height;
  ivec2 input_size, kernel, stride, padding, dilation;
};

// Takes the output pixel off a row-major position, and leaves the number of its plane.
ivec2 split_off_pixel(inout uint rest, Window window) {
  uint x = split_off(rest, window.output_width);
  return ivec2(x, split_off(rest, window.output_height));
}

// Where the window of an output pixel begins, perhaps in the padding.
ivec2 corner_of(ivec2 pixel, Window window) { return pixel * window.stride - window.padding; }

bool is_inside(ivec2 pixel, Window window) {
  return all(lessThan(uvec2(pixel), uvec2(window.input_size)));
}

uint position_of(uint plane, ivec2 pixel, Window window) {
  return (plane * window.input_size.y + pixel.y) * window.input_size.x + pixel.x;
}

// Moves to the window's next tap, in row-major order.
void advance(inout ivec2 tap, Window window) {
  tap = tap.x + 1 < window.kernel.x ? ivec2(tap.x + 1, tap.y) : ivec2(0, tap.y + 1);
}
