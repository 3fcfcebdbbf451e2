// The values that a dtype holds, in order: what the fills need to stay within a range.
#pragma once

#include <cstdint>
#include <span>

#include "cases/tensor.h"

namespace opgauge {

/// Both ends belong to it.
struct Interval {
  double least;
  double most;

  bool empty() const { return !(least <= most); }
};

/// The finite values. For int64 it ends at the last double that the dtype holds.
Interval finite_range(DType dtype);

/// The least positive value that is not subnormal.
double smallest_normal(DType dtype);

/// From the first to the last finite value of `dtype` in [low, high).
Interval values_within(double low, double high, DType dtype);

/// The nearest value of `dtype`. What is finite stays finite.
double nearest_value(double value, DType dtype);

/// The next value of a floating dtype up (1) or down (-1), subnormals too.
double next_value(double value, int direction, DType dtype);

/// A list of each value's nearest in `dtype`.
Tensor rounded_list(std::span<const double> values, DType dtype);

}  // namespace opgauge
