// Reductions over the rows of a tensor, from which sums, norms and softmax are built. A long row is
// folded in chunks and several passes, which keeps it parallel and its rounding error small.
#pragma once

#include <string_view>

#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

struct Rows {
  /// A row for each coordinate of the other dims. No `dims` at all stands for every dim.
  Rows(const View& tensor, const IntList& dims);

  /// With the rows' dims last.
  View view;
  int64_t count = 1;
  int64_t size = 1;
};

struct Fold {
  /// A formula of shaders/reduce.comp.
  std::string_view formula;
  Domain domain = Domain::Real;

  /// One value for each row, which the sums of squares and exponentials first subtract.
  Operand centers;

  /// What a real result is divided by.
  int64_t divisor = 1;
};

ValueId reduce(Plan& plan, const Rows& rows, const Fold& fold, ValueId output);

/// The same into a new float32 or int64 tensor.
ValueId reduce(Plan& plan, const Rows& rows, const Fold& fold);

/// For each row, the first place that holds its target. Any NaN counts as the target.
ValueId find_first(Plan& plan, const Rows& rows, ValueId targets, ValueId output);

/// Running sums along the middle dim of `input`, which is [outer, size, inner].
ValueId scan(Plan& plan, const View& input, Domain domain, ValueId output);

/// `formula` is one of shaders/softmax.comp.
ValueId softmax(Plan& plan, std::string_view formula, ValueId input, int64_t dim, ValueId output);

}  // namespace opgauge::builtin
