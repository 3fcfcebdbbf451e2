// A tensor seen as a matrix, whose rows run along the dims that an op reduces or normalises.
#pragma once

#include <cstdint>

#include "cases/graph.h"
#include "reference/ops/arrays.h"

namespace opgauge::reference {

class Rows {
 public:
  /// No dims at all mean every dim. Rejects a dim that is out of range or repeated.
  Rows(const Shape& shape, const IntList& dims);

  int64_t count() const { return count_; }
  int64_t length() const { return length_; }

  /// The shape that has one element for each row.
  Shape reduced_shape(bool keepdim) const;

  /// `tensor` as [count, length], and back.
  Tensor gather(const Tensor& tensor) const;
  Tensor scatter(const Tensor& rows) const;

 private:
  Shape shape_;

  /// The dims that are kept, then those along the rows.
  Shape order_;
  size_t kept_ = 0;
  int64_t count_ = 1;
  int64_t length_ = 1;
};

template <class T>
using Row = Eigen::Map<const Array<T>>;

/// A row of a tensor of rank 2.
template <class T>
Row<T> row_at(const Tensor& rows, int64_t row) {
  return {rows.elements<T>().data() + row * rows.shape()[1], rows.shape()[1]};
}

template <class T>
Eigen::Map<Array<T>> writable_row_at(Tensor& rows, int64_t row) {
  return {rows.elements<T>().data() + row * rows.shape()[1], rows.shape()[1]};
}

}  // namespace opgauge::reference
