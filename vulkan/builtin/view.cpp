#include "vulkan/builtin/view.h"

#include <algorithm>
#include <utility>

namespace opgauge::builtin {

View::View(ValueId tensor, Shape sizes)
    : value(tensor), shape(std::move(sizes)), strides(shape.size(), 1) {
  for (int64_t dim = rank() - 1; dim > 0; --dim) strides[dim - 1] = strides[dim] * shape[dim];
}

int64_t View::size(int64_t dim) const { return shape[wrap_dim(dim, rank())]; }

View View::permuted(const IntList& dims) const {
  View view = *this;
  for (int64_t dim = 0; dim < rank(); ++dim) {
    view.shape[dim] = size(dims[dim]);
    view.strides[dim] = strides[wrap_dim(dims[dim], rank())];
  }
  return view;
}

View View::transposed(int64_t first, int64_t second) const {
  View view = *this;
  first = wrap_dim(first, rank());
  second = wrap_dim(second, rank());
  std::swap(view.shape[first], view.shape[second]);
  std::swap(view.strides[first], view.strides[second]);
  return view;
}

View View::sliced(int64_t dim, int64_t start, int64_t length, int64_t step) const {
  View view = *this;
  dim = wrap_dim(dim, rank());
  view.shape[dim] = length;
  view.offset += start * strides[dim];
  if (length > 1) view.strides[dim] *= step;
  return view;
}

View View::broadcast_to(const Shape& target) const {
  View view = *this;
  for (int64_t dim = 0; dim < rank(); ++dim) {
    if (shape[dim] == 1) view.strides[dim] = 0;
  }
  view.strides.insert(view.strides.begin(), target.size() - shape.size(), 0);
  view.shape = target;
  return view;
}

View View::repeated(int64_t dim, int64_t times) const {
  View view = *this;
  dim = wrap_dim(dim, rank());
  view.shape.insert(view.shape.begin() + dim, times);
  view.strides.insert(view.strides.begin() + dim, 0);
  return view;
}

View View::split(int64_t dim, int64_t inner) const {
  dim = wrap_dim(dim, rank());
  View view = repeated(dim, shape[dim] / std::max<int64_t>(inner, 1));
  view.strides[dim] = strides[dim] * inner;
  view.shape[dim + 1] = inner;
  return view;
}

int64_t wrap_dim(int64_t dim, int64_t rank) {
  return dim < 0 ? dim + std::max<int64_t>(rank, 1) : dim;
}

int64_t count_between(const Shape& shape, int64_t begin, int64_t end) {
  int64_t count = 1;
  for (int64_t dim = begin; dim < std::min(end, std::ssize(shape)); ++dim) count *= shape[dim];
  return count;
}

Shape broadcast_shapes(const Shape& first, const Shape& second) {
  if (first.size() < second.size()) return broadcast_shapes(second, first);
  Shape shape = first;
  const size_t lead = first.size() - second.size();
  for (size_t dim = 0; dim < second.size(); ++dim) {
    if (second[dim] != 1) shape[lead + dim] = second[dim];
  }
  return shape;
}

}  // namespace opgauge::builtin
