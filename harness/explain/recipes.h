// The ops that add up terms, one element at a time, as a plain kernel would compute them. The
// reference leaves the order of its sums to Eigen; here an Adder decides it.
#pragma once

#include <functional>
#include <optional>

#include "harness/explain/adder.h"
#include "harness/explain/evidence.h"

namespace opgauge {

/// Choices of a kernel that change the last bits, besides its Adder.
struct Style {
  bool starts_from_bias = false;
  bool channels_innermost = false;
  bool multiplies_by_reciprocal = false;
  bool one_pass_variance = false;

  /// The mean of a variance is added up in float32, whatever its squares are.
  bool float32_mean = false;
};

struct Recipe {
  /// Those that matter to this op.
  std::vector<Style> styles;

  /// An element of the first output.
  std::function<float(int64_t flat, const Adder&, const Style&)> element;

  /// The length of a row, where each element needs the sum of a whole one.
  int64_t row_length = 0;
};

/// Nothing if the op has none. `computation` must outlive it.
std::optional<Recipe> recipe_for(const Computation& computation);

}  // namespace opgauge
