// A kernel that slides along one dim, for convolution and pooling.
#pragma once

#include <cstdint>
#include <string_view>

#include "reference/call.h"

namespace opgauge::reference {

struct Window {
  int64_t input = 0;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t padding = 0;
  int64_t dilation = 1;
  int64_t output = 0;

  /// From the kernel's first tap to its last.
  int64_t extent() const { return dilation * (kernel - 1) + 1; }

  /// Where the first tap of an output position lies; negative in the padding.
  int64_t start(int64_t position) const { return position * stride - padding; }

  /// Sets `output`, and rejects a kernel that does not fit. With `ceil_mode` the last window may
  /// overhang, so long as it starts before the input's end.
  void slide(bool ceil_mode = false);
};

/// A list argument with a value for each of `dims` dims; a single value serves them all. Rejects a
/// value below `lowest`, or past 32 bits, so that no product of two can overflow.
IntList per_dim(const Call& call, std::string_view name, size_t dims, int64_t lowest);

}  // namespace opgauge::reference
