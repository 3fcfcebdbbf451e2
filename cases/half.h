// Float16 conversion in software, so that it gives the same bits on every machine.
#pragma once

#include <fp16.h>

#include "cases/dtype.h"

namespace opgauge {

inline constexpr float kLargestHalf = 65504.0F;
inline constexpr float kSmallestNormalHalf = 0x1p-14F;

inline float to_float(Half value) { return fp16_ieee_to_fp32_value(value.bits); }

/// Rounds to the nearest value, ties to even.
inline Half to_half(float value) { return {fp16_ieee_from_fp32_value(value)}; }

}  // namespace opgauge
