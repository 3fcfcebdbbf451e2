#include "reference/ops/dims.h"

#include <algorithm>

#include "cases/error.h"

namespace opgauge::reference {
namespace {

/// One loop of a strided copy.
struct CopyLoop {
  int64_t size;
  int64_t from_stride;
  int64_t to_stride;
};

/// Outermost first, and never none. Dims that continue each other on both sides make one loop.
std::vector<CopyLoop> copy_loops(const Shape& shape, const Shape& from, const Shape& to) {
  std::vector<CopyLoop> loops = {{1, 0, 0}};
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    if (shape[dim] == 1) continue;
    CopyLoop& outer = loops.back();
    if (outer.size == 1 ||
        (outer.from_stride == from[dim] * shape[dim] && outer.to_stride == to[dim] * shape[dim])) {
      outer = {outer.size * shape[dim], from[dim], to[dim]};
    } else {
      loops.push_back({shape[dim], from[dim], to[dim]});
    }
  }
  return loops;
}

template <class T>
void copy_strided(const T* from, T* to, std::span<const CopyLoop> loops) {
  const auto [size, from_stride, to_stride] = loops.front();
  if (loops.size() > 1) {
    for (int64_t i = 0; i < size; ++i) {
      copy_strided(from + i * from_stride, to + i * to_stride, loops.subspan(1));
    }
  } else if (from_stride == 1 && to_stride == 1) {
    std::copy_n(from, size, to);
  } else if (from_stride == 0 && to_stride == 1) {
    std::fill_n(to, size, *from);
  } else {
    for (int64_t i = 0; i < size; ++i) to[i * to_stride] = from[i * from_stride];
  }
}

}  // namespace

int64_t wrap_dim(int64_t dim, int64_t rank) {
  const int64_t limit = std::max<int64_t>(rank, 1);
  require(dim >= -limit && dim < limit, "dim {} is out of range for a tensor of rank {}", dim,
          rank);
  return dim < 0 ? dim + limit : dim;
}

Shape wrap_distinct_dims(const Shape& dims, int64_t rank) {
  Shape wrapped;
  for (const int64_t dim : dims) {
    wrapped.push_back(wrap_dim(dim, rank));
    require(std::ranges::count(wrapped, wrapped.back()) == 1, "dim {} is named twice",
            wrapped.back());
  }
  return wrapped;
}

Shape at_least_rank_one(const Shape& shape) { return shape.empty() ? Shape{1} : shape; }

int64_t add_sizes(int64_t left, int64_t right) {
  int64_t sum = 0;
  require(!__builtin_add_overflow(left, right, &sum), "the size {} + {} overflows", left, right);
  return sum;
}

int64_t multiply_sizes(int64_t left, int64_t right) {
  int64_t product = 0;
  require(!__builtin_mul_overflow(left, right, &product), "the size {} * {} overflows", left,
          right);
  return product;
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
    copy_strided(source.elements<T>().data() + offset, result.elements<T>().data(),
                 copy_loops(shape, strides, strides_of(shape)));
  });
  return result;
}

void write_strided(const Tensor& source, Tensor& target, const Shape& strides, int64_t offset) {
  if (source.count() == 0) return;
  visit_storage(source.dtype(), [&]<class T>(T) {
    copy_strided(source.elements<T>().data(), target.elements<T>().data() + offset,
                 copy_loops(source.shape(), strides_of(source.shape()), strides));
  });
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
