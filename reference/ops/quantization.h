// The affine map between real numbers and the integers that stand for them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "reference/call.h"

namespace opgauge::reference {

struct Quantization {
  /// The integer for a number of `steps`, each of `scale`. Ties go to even.
  double level(double steps) const {
    return std::clamp(std::nearbyint(steps) + zero_point, lowest, highest);
  }

  double scale = 1;
  double zero_point = 0;
  double lowest = INT8_MIN;
  double highest = INT8_MAX;
};

/// From the arguments `PREFIXscale` and `PREFIXzero_point`, onto int8.
inline Quantization quantization_of(const Call& call, const std::string& prefix) {
  return {call->real(prefix + "scale"), static_cast<double>(call->integer(prefix + "zero_point"))};
}

}  // namespace opgauge::reference
