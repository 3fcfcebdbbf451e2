// The host's half of shaders/walk.glsl: how a position in a row-major shape leads to positions in
// up to three operands.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vulkan/builtin/view.h"

namespace opgauge::builtin {

inline constexpr size_t kWalkTracks = 3;

struct WalkAxis {
  int64_t size = 1;
  std::array<int64_t, kWalkTracks> strides{};

  /// Coordinates outside [begin, end) are padding.
  int64_t begin = 0;
  int64_t end = size;

  bool padded() const { return begin > 0 || end < size; }
};

struct Walk {
  Walk() = default;

  /// One track for each view. Each is broadcast to `shape`.
  Walk(const Shape& shape, const std::vector<View>& views);

  /// `view` inside a larger or smaller `shape`, starting `before[dim]` elements into each dim.
  static Walk padded(const View& view, const Shape& shape, const IntList& before);

  /// The same walk over as few axes as possible.
  Walk merged() const;

  /// Outermost first.
  std::vector<WalkAxis> axes;
  std::array<int64_t, kWalkTracks> origins{};
};

}  // namespace opgauge::builtin
