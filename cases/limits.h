// The limits past which input is refused. docs/case-format.md states them.
#pragma once

#include <cstdint>

namespace opgauge {

inline constexpr int64_t kMaxRank = 8;
inline constexpr int64_t kMaxElements = int64_t{1} << 30;

}  // namespace opgauge
