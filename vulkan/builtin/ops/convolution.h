// Convolution in one or two dims, for the ops that are one or contain one.
#pragma once

#include <cstdint>

#include "vulkan/builtin/ops/call.h"

namespace opgauge::builtin {

struct Convolution {
  ValueId input;

  /// Must be the whole of its tensor.
  View weight;
  Operand bias;
  bool transposed = false;
};

/// Takes `stride`, `padding`, `dilation` and `groups` from the node.
ValueId convolve(const Call& call, const Convolution& convolution, ValueId output);

}  // namespace opgauge::builtin
