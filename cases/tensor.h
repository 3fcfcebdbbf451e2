// Tensors on the host: dense, row-major and cheap to copy.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cases/dtype.h"

namespace opgauge {

using Shape = std::vector<int64_t>;

/// The number of elements; 1 at rank 0.
int64_t element_count(std::span<const int64_t> shape);

/// Rejects a negative size, and a rank or element count past cases/limits.h, without overflow.
void check_shape(const Shape& shape);

/// The coordinates of the element at row-major position `flat`.
Shape coordinates_of(int64_t flat, const Shape& shape);

/// `[2, 3]`.
std::string describe(const Shape& shape);

struct TensorType {
  DType dtype = DType::Float32;
  Shape shape;

  int64_t rank() const { return static_cast<int64_t>(shape.size()); }
  int64_t count() const { return element_count(shape); }
  size_t byte_size() const { return static_cast<size_t>(count()) * size_of(dtype); }
  bool operator==(const TensorType&) const = default;
};

/// `float32[2, 3]`.
std::string describe(const TensorType& type);

/// Copies share their elements, so write only to a tensor that you have just made.
class Tensor {
 public:
  /// No tensor at all, which is not the same as one with no elements.
  Tensor() = default;

  /// The elements are left uninitialised.
  explicit Tensor(TensorType type);
  Tensor(DType dtype, Shape shape) : Tensor(TensorType{dtype, std::move(shape)}) {}

  /// `values` must have as many elements as `shape`.
  template <class T>
  static Tensor of(Shape shape, const std::vector<T>& values) {
    Tensor tensor(kDTypeOf<T>, std::move(shape));
    std::ranges::copy(values, tensor.elements<T>().begin());
    return tensor;
  }

  explicit operator bool() const { return storage_ != nullptr; }
  const TensorType& type() const { return type_; }
  DType dtype() const { return type_.dtype; }
  const Shape& shape() const { return type_.shape; }
  int64_t count() const { return count_; }

  std::span<std::byte> bytes() { return {storage_.get(), count_ * size_of(dtype())}; }
  std::span<const std::byte> bytes() const { return {storage_.get(), count_ * size_of(dtype())}; }

  /// The elements as stored. `T` must have the size of the dtype.
  template <class T>
  std::span<T> elements() {
    return {reinterpret_cast<T*>(storage_.get()), static_cast<size_t>(count_)};
  }
  template <class T>
  std::span<const T> elements() const {
    return {reinterpret_cast<const T*>(storage_.get()), static_cast<size_t>(count_)};
  }

  /// One element as a number. For messages and tests: loops convert the whole tensor with `to`.
  double number_at(int64_t flat) const;

  /// The same elements under another shape with the same count.
  Tensor reshaped(Shape shape) const;

  /// Converts as PyTorch does: floats round to nearest, or toward zero into an integer; integers
  /// wrap; all but zero is true. NaN and what lies past int64 give 0 in an integer. Shares the
  /// elements if the dtype stays.
  Tensor to(DType dtype) const;

  /// Whether type and bits are the same.
  bool operator==(const Tensor& other) const;

 private:
  TensorType type_;
  int64_t count_ = 0;
  std::shared_ptr<std::byte[]> storage_;
};

}  // namespace opgauge
