// An operator's meaning, and the table of all operators. Each file in ops/ defines one family.
#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/call.h"
#include "reference/estimate.h"
#include "reference/signature.h"

namespace opgauge::reference {

using OutputTypes = std::vector<TensorType>;

struct Op {
  Signature signature;

  /// Rejects whatever PyTorch rejects, so that the code below may assume a valid call.
  std::function<OutputTypes(const Call&)> shape_rule;
  std::function<Estimates(const Call&)> in_float;
  std::function<Estimates(const Call&)> in_double;

  /// Whether an output element depends only on the inputs' elements at its own, broadcast, index.
  bool pointwise = false;
};

using Ops = std::vector<Op>;

/// `code(T{}, call)` is written once, for `T` float and double:
///
///     define("aten.mm.default(Tensor self, Tensor mat2)", mm_shape,
///            []<class T>(T, const Call& call) -> Estimates { ... })
template <class Code>
Op define(std::string_view schema, std::function<OutputTypes(const Call&)> shape_rule, Code code) {
  return {parse_signature(schema), std::move(shape_rule),
          [code](const Call& call) { return code(float{}, call); },
          [code](const Call& call) { return code(double{}, call); }};
}

/// Sorted by name.
const Ops& all_ops();

/// Takes `aten.add.Tensor`, `aten::add.Tensor`, `torch.ops.aten.add.Tensor`, and `aten.relu` for
/// the default overload. Rejects an unknown name.
const Op& find_op(std::string_view name);

}  // namespace opgauge::reference
