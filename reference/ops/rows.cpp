#include "reference/ops/rows.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "cases/error.h"
#include "reference/ops/dims.h"

namespace opgauge::reference {

Rows::Rows(const Shape& shape, const IntList& dims) : shape_(shape), order_(shape.size()) {
  std::vector<bool> along(std::max<size_t>(shape.size(), 1), dims.empty());
  for (const int64_t written : dims) {
    const int64_t dim = wrap_dim(written, std::ssize(shape));
    require(!along[dim], "dim {} is named more than once", dim);
    along[dim] = true;
  }
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_partition(order_.begin(), order_.end(), [&](int64_t dim) { return !along[dim]; });
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    (along[dim] ? length_ : count_) *= shape[dim];
    if (!along[dim]) ++kept_;
  }
}

Shape Rows::reduced_shape(bool keepdim) const {
  Shape shape(keepdim ? shape_.size() : kept_, 1);
  for (size_t i = 0; i < kept_; ++i) shape[keepdim ? order_[i] : i] = shape_[order_[i]];
  return shape;
}

Tensor Rows::gather(const Tensor& tensor) const {
  return permuted(tensor, order_).reshaped({count_, length_});
}

Tensor Rows::scatter(const Tensor& rows) const {
  Shape gathered(order_.size());
  Shape inverse(order_.size());
  for (int64_t i = 0; i < std::ssize(order_); ++i) {
    gathered[i] = shape_[order_[i]];
    inverse[order_[i]] = i;
  }
  return permuted(rows.reshaped(gathered), inverse);
}

}  // namespace opgauge::reference
