// Comparing elements, for the ops that pick the largest or the smallest.
#pragma once

#include <cstdint>

#include "reference/estimate.h"

namespace opgauge::reference {

/// Calls `visitor` with a zero of the type in which widened data is ordered.
template <class T, class Visitor>
void visit_ordered(const Tensor& data, Visitor&& visitor) {
  if (is_floating(data.dtype())) return visitor(T{});
  return visitor(int64_t{});
}

/// Elements that were picked from widened data, and so must be matched exactly.
inline Estimate picked(const Tensor& elements, const TensorType& type) {
  return {(is_floating(type.dtype) ? elements : elements.to(type.dtype)).reshaped(type.shape)};
}

}  // namespace opgauge::reference
