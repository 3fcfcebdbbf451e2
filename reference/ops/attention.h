// softmax(scale * Q K^T + mask) V, with its bound, for both attention ops. docs/bounds-sums.md
// derives the bound.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/estimate.h"
#include "reference/precision.h"

namespace opgauge::reference {

/// The tensors are all Float32 or all Float64, and have the same dims before their last two.
struct Attention {
  /// [..., queries, depth], [..., keys, depth] and [..., keys, value depth].
  Tensor query;
  Tensor key;
  Tensor value;

  /// [..., queries, keys], added to the scores; or no tensor.
  Tensor mask;
  double scale = 1;

  /// If set, query `i` sees the keys up to `i + *causal_offset`.
  std::optional<int64_t> causal_offset;

  /// The bound of the zeros that a query gives when it sees no key.
  float unseeing_bound = 0;
};

template <class T>
Estimate attend(const Attention& attention, const Precision& precision);

}  // namespace opgauge::reference
