// The sliding window of convolution and pooling: the host's half of shaders/window.glsl.
#pragma once

#include <cstdint>

#include "vulkan/builtin/parameters.h"
#include "vulkan/builtin/view.h"

namespace opgauge::builtin {

struct Pair {
  int64_t y;
  int64_t x;

  int64_t area() const { return y * x; }
};

/// An `int[2]` argument, in which one value stands for both.
inline Pair pair_of(const IntList& values) { return {values.front(), values.back()}; }

/// The last two sizes.
inline Pair plane_of(const Shape& shape) { return {shape.rbegin()[1], shape.back()}; }

struct Window {
  Pair input;
  Pair output;
  Pair kernel{1, 1};
  Pair stride{1, 1};
  Pair padding{0, 0};
  Pair dilation{1, 1};

  Parameters parameters() const {
    return {Divisor(output.x), Divisor(output.y), input.x,   input.y,   kernel.x,   kernel.y,
            stride.x,          stride.y,          padding.x, padding.y, dilation.x, dilation.y};
  }
};

}  // namespace opgauge::builtin
