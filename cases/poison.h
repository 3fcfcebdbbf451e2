// What a delegate writes into device memory before a run, so that a kernel's omissions show.
#pragma once

#include <cstdint>

#include "cases/dtype.h"

namespace opgauge {

/// The bits of an output element that no kernel has written yet. In a float it is a NaN, and the
/// one NaN that the verdict never takes for an expected NaN. In a bool it is neither 0 nor 1.
constexpr uint64_t unwritten_poison(DType dtype) {
  if (dtype == DType::Float32) return 0x7FD5A5A5;
  if (dtype == DType::Float16) return 0x7EA5;
  return 0xA5A5A5A5A5A5A5A5 >> (64 - 8 * size_of(dtype));
}

/// The bits of the unused lanes of a texel. In a float it is a NaN, which even a product with zero
/// carries into the result.
constexpr uint64_t padding_poison(DType dtype) {
  if (dtype == DType::Float32) return 0x7FEB6B6B;
  if (dtype == DType::Float16) return 0x7F6B;
  return 0x6B6B6B6B6B6B6B6B >> (64 - 8 * size_of(dtype));
}

}  // namespace opgauge
