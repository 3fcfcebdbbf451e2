// What the tolerance rules come to for one op, dtype and layout.
#pragma once

#include <string>

#include "reference/precision.h"

namespace opgauge {

struct Tolerance {
  /// The name of the most specific rule that applied.
  std::string rule;

  /// Multiplies the bound of a floating output. What must be exact stays exact.
  float scale = 1;

  /// The delegate computes or accumulates in float16, so the bounds are derived for that.
  bool float16_arithmetic = false;

  /// A subnormal input or result may count as zero.
  bool flushes_float32_subnormals = false;
  bool flushes_float16_subnormals = false;

  /// A float16 result that overflows may be 65,504 instead of infinite.
  bool saturates_float16 = false;

  const reference::Precision& precision() const {
    return float16_arithmetic ? reference::kFloat16Arithmetic : reference::kFloat32Arithmetic;
  }

  bool operator==(const Tolerance&) const = default;
};

}  // namespace opgauge
