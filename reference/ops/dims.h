// PyTorch's rules for dims and broadcasting.
#pragma once

#include <cstdint>

#include "cases/tensor.h"

namespace opgauge::reference {

/// `dim` counted from the front; rejects one out of range. A rank-0 tensor takes 0 and -1.
int64_t wrap_dim(int64_t dim, int64_t rank);

/// Each dim counted from the front; rejects one that is named twice.
Shape wrap_distinct_dims(const Shape& dims, int64_t rank);

/// `shape`, or one element where the rank is 0.
Shape at_least_rank_one(const Shape& shape);

/// The sum or product of sizes that a case gives; rejects an overflow.
int64_t add_sizes(int64_t left, int64_t right);
int64_t multiply_sizes(int64_t left, int64_t right);

/// Rejects shapes that do not broadcast.
Shape broadcast_shapes(const Shape& left, const Shape& right);

/// The row-major strides of `shape`, in elements.
Shape strides_of(const Shape& shape);

/// A new tensor of `shape`, whose element at an index is the source's at `offset + index .
/// strides`.
Tensor read_strided(const Tensor& source, const Shape& shape, const Shape& strides,
                    int64_t offset = 0);

/// The reverse of `read_strided`: `source` goes into `target`, which has its dtype.
void write_strided(const Tensor& source, Tensor& target, const Shape& strides, int64_t offset);

/// `tensor` repeated to `shape`, to which it must broadcast.
Tensor broadcast_to(const Tensor& tensor, const Shape& shape);

/// Dim `i` of the result is dim `order[i]` of `tensor`.
Tensor permuted(const Tensor& tensor, const Shape& order);

}  // namespace opgauge::reference
