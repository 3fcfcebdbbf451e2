// What the reference says of one output: its values, and how far a sound kernel may be from each.
#pragma once

#include <vector>

#include "cases/tensor.h"

namespace opgauge::reference {

/// A bound that admits any value, where PyTorch leaves the result open: a NaN cast to an integer.
inline constexpr float kAnyValue = -1;

struct Estimate {
  /// An integer or bool output has its own dtype. A floating one may be wider than its dtype: it
  /// is not rounded for storage, and the verdict allows for that rounding.
  Tensor value;

  /// Float32, with as many elements: the absolute error allowed to a sound kernel, plus the
  /// reference's own. Without it the values must be equal. A bound that is not finite counts as
  /// zero, and a value that is not finite must be matched, so no check turns vacuous by accident.
  Tensor bound;

  /// Over a large output, the RMS of error over bound must stay under this too.
  float spread = 1;
};

using Estimates = std::vector<Estimate>;

}  // namespace opgauge::reference
