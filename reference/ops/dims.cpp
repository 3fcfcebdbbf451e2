#include "reference/ops/dims.h"

#include <algorithm>

#include "cases/error.h"

namespace opgauge::reference {
namespace {

template <class T>
T* copy_strided(const T* from, T* to, std::span<const int64_t> shape, const int64_t* strides) {
  if (shape.empty()) return std::copy_n(from, 1, to);
  if (shape.size() > 1) {
    for (int64_t i = 0; i < shape[0]; ++i) {
      to = copy_strided(from + i * strides[0], to, shape.subspan(1), strides + 1);
    }
    return to;
  }
  if (strides[0] == 1) return std::copy_n(from, shape[0], to);
  for (int64_t i = 0; i < shape[0]; ++i) *to++ = from[i * strides[0]];
  return to;
}

}  // namespace

int64_t wrap_dim(int64_t dim, int64_t rank) {
  const int64_t limit = std::max<int64_t>(rank, 1);
  require(dim >= -limit && dim < limit, "dim {} is out of range for a tensor of rank {}", dim,
          rank);
  return dim < 0 ? dim + limit : dim;
}

Shape broadcast_shapes(const Shape& left, const Shape& right) {
  const Shape& shorter = left.size() < right.size() ? left : right;
  Shape shape = left.size() < right.size() ? right : left;
  auto size = shape.end() - std::ssize(shorter);
  for (const int64_t other : shorter) {
    if (*size == 1) *size = other;
    if (*size++ != other && other != 1) {
      reject("shapes {} and {} do not broadcast", describe(left), describe(right));
    }
  }
  return shape;
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim-- > 1;) strides[dim - 1] = strides[dim] * shape[dim];
  return strides;
}

Tensor read_strided(const Tensor& source, const Shape& shape, const Shape& strides,
                    int64_t offset) {
  Tensor result(source.dtype(), shape);
  if (result.count() == 0) return result;
  visit_storage(source.dtype(), [&]<class T>(T) {
    copy_strided(source.elements<T>().data() + offset, result.elements<T>().data(), shape,
                 strides.data());
  });
  return result;
}

Tensor broadcast_to(const Tensor& tensor, const Shape& shape) {
  if (tensor.count() == element_count(shape)) return tensor.reshaped(shape);
  Shape strides = strides_of(tensor.shape());
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    if (tensor.shape()[dim] == 1) strides[dim] = 0;
  }
  strides.insert(strides.begin(), shape.size() - strides.size(), 0);
  return read_strided(tensor, shape, strides);
}

Tensor permuted(const Tensor& tensor, const Shape& order) {
  if (std::ranges::is_sorted(order)) return tensor;
  const Shape source_strides = strides_of(tensor.shape());
  Shape shape;
  Shape strides;
  for (const int64_t dim : order) {
    shape.push_back(tensor.shape()[dim]);
    strides.push_back(source_strides[dim]);
  }
  return read_strided(tensor, shape, strides);
}

}  // namespace opgauge::reference
