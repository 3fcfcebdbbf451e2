// Strided views of a tensor's elements. Kernels address a tensor by row-major position whatever
// its layout, so transposing, slicing and broadcasting an operand cost no dispatch.
#pragma once

#include <cstdint>

#include "cases/graph.h"

namespace opgauge::builtin {

struct View {
  /// All of `tensor` in row-major order, under any shape with its element count.
  View(ValueId tensor, Shape sizes);

  int64_t rank() const { return static_cast<int64_t>(shape.size()); }
  int64_t count() const { return element_count(shape); }

  /// Dims count from the back if negative, here and below.
  int64_t size(int64_t dim) const;

  View permuted(const IntList& dims) const;
  View transposed(int64_t first, int64_t second) const;
  View sliced(int64_t dim, int64_t start, int64_t length, int64_t step = 1) const;
  View broadcast_to(const Shape& target) const;

  /// With a new dim before `dim`, along which every element repeats.
  View repeated(int64_t dim, int64_t times) const;

  /// With `dim` as two dims, the second of size `inner`.
  View split(int64_t dim, int64_t inner) const;

  ValueId value;
  Shape shape;
  IntList strides;
  int64_t offset = 0;
};

/// A dim from the front. Rank 0 counts as rank 1, as in PyTorch.
int64_t wrap_dim(int64_t dim, int64_t rank);

/// The product of the sizes from dim `begin` up to dim `end`.
int64_t count_between(const Shape& shape, int64_t begin, int64_t end);

Shape broadcast_shapes(const Shape& first, const Shape& second);

}  // namespace opgauge::builtin
