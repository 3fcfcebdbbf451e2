#include "vulkan/builtin/walk.h"

#include <algorithm>

namespace opgauge::builtin {
namespace {

bool continues(const WalkAxis& outer, const WalkAxis& inner) {
  for (size_t track = 0; track < kWalkTracks; ++track) {
    if (outer.strides[track] != inner.strides[track] * inner.size) return false;
  }
  return !inner.padded();
}

}  // namespace

Walk::Walk(const Shape& shape, const std::vector<View>& views) {
  for (const int64_t size : shape) axes.push_back({size});
  for (size_t track = 0; track < views.size(); ++track) {
    const View view = views[track].broadcast_to(shape);
    origins.at(track) = view.offset;
    for (size_t dim = 0; dim < shape.size(); ++dim) axes[dim].strides[track] = view.strides[dim];
  }
}

Walk Walk::padded(const View& view, const Shape& shape, const IntList& before) {
  Walk walk;
  walk.origins[0] = view.offset;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const auto within = [&](int64_t at) { return std::clamp<int64_t>(at, 0, shape[dim]); };
    walk.origins[0] -= before[dim] * view.strides[dim];
    walk.axes.push_back({shape[dim],
                         {view.strides[dim]},
                         within(before[dim]),
                         within(before[dim] + view.shape[dim])});
  }
  return walk;
}

Walk Walk::merged() const {
  Walk walk;
  walk.origins = origins;
  for (const WalkAxis& axis : axes) {
    if (axis.size == 1 && !axis.padded()) continue;
    if (walk.axes.empty() || !continues(walk.axes.back(), axis)) {
      walk.axes.push_back(axis);
      continue;
    }
    WalkAxis& outer = walk.axes.back();
    outer = {outer.size * axis.size, axis.strides, outer.begin * axis.size, outer.end * axis.size};
  }
  return walk;
}

}  // namespace opgauge::builtin
