// The limits past which input is refused. docs/case-format.md states them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace opgauge {

inline constexpr int64_t kMaxRank = 8;
inline constexpr int64_t kMaxElements = int64_t{1} << 30;

inline constexpr size_t kMaxJsonBytes = size_t{256} << 20;
inline constexpr size_t kMaxJsonDepth = 64;

/// Keys count too.
inline constexpr size_t kMaxJsonValues = size_t{1} << 24;

/// The `each` objects in one written case.
inline constexpr size_t kMaxSweepsPerCase = 1000;

/// After sweeps and dtypes have been multiplied out.
inline constexpr size_t kMaxCasesPerFile = 1'000'000;

/// The JSON values of those cases together, without the inline data that they share.
inline constexpr size_t kMaxExpandedValues = 50'000'000;

/// The tokens of a generation case.
inline constexpr int64_t kMaxContext = 1 << 16;

inline constexpr size_t kMaxNameBytes = 1000;

}  // namespace opgauge
