// A ggml tensor under a PyTorch shape, with the moves that the operators in ops_*.cpp share. Each
// method only adds nodes to ggml's graph.
#pragma once

#include <cstdint>

#include <ggml.h>

#include "cases/tensor.h"

namespace opgauge::ggml {

/// Says Unsupported unless `condition` holds.
void need(bool condition, const char* reason);

/// The ggml type that holds `dtype`; says Unsupported if no shader takes one.
ggml_type type_of(DType dtype);

/// A dim counted from the front. At rank 0 it is 0.
int64_t positive_dim(int64_t dim, int64_t rank);

/// Always contiguous. ggml has four dims, innermost first, so all that come before the last three
/// share its fourth.
class Array {
 public:
  Array() = default;

  /// `tensor` is contiguous, and has as many elements as `shape`.
  Array(ggml_context* context, ggml_tensor* tensor, Shape shape);

  /// A tensor that no node computes.
  static Array leaf(ggml_context* context, ggml_type type, const Shape& shape);

  /// In float32.
  static Array filled(ggml_context* context, const Shape& shape, double value);

  ggml_context* context() const { return context_; }
  ggml_tensor* tensor() const { return tensor_; }

  /// The tensor that owns the memory.
  ggml_tensor* owner() const { return tensor_->view_src ? tensor_->view_src : tensor_; }
  ggml_type type() const { return tensor_->type; }
  const Shape& shape() const { return shape_; }
  int64_t rank() const { return static_cast<int64_t>(shape_.size()); }

  /// A negative dim counts from the end.
  int64_t size(int64_t dim) const { return shape_[positive_dim(dim, rank())]; }

  /// `function(context, tensor, arguments...)`, whose result has `shape`.
  template <class Function, class... Arguments>
  Array into(Shape shape, Function function, Arguments... arguments) const {
    return {context_, function(context_, tensor_, arguments...), std::move(shape)};
  }

  /// The same for a function that keeps the shape.
  template <class Function, class... Arguments>
  Array apply(Function function, Arguments... arguments) const {
    return into(shape_, function, arguments...);
  }

  Array reshaped(Shape shape) const { return {context_, tensor_, std::move(shape)}; }

  /// As [all before `dim`, `dim`, all after it].
  Array around(int64_t dim) const;

  Array copy() const { return apply(ggml_cont); }
  Array as(ggml_type wanted) const;

  /// Float16 as float32, for the many shaders that take no other float. Any other type stays.
  Array widened() const { return type() == GGML_TYPE_F16 ? as(GGML_TYPE_F32) : *this; }

  /// In float32, unless `factor` is 1.
  Array scaled(double factor) const;

  /// A copy of the view with these sizes, whose strides and offset count elements.
  Array strided(const Shape& sizes, const Shape& strides, int64_t offset) const;
  Array sliced(int64_t dim, int64_t start, int64_t length, int64_t step = 1) const;

  /// Neither copies if no element moves.
  Array permuted(const Shape& order) const;
  Array moved(int64_t dim, int64_t position) const;

  /// Repeats each dim to its size in `shape`, which may have more dims.
  Array tiled(const Shape& shape) const;

 private:
  ggml_context* context_ = nullptr;
  ggml_tensor* tensor_ = nullptr;
  Shape shape_;
};

/// The strides of a dense tensor, in elements.
Shape strides_of(const Shape& shape);

using BinaryFunction = ggml_tensor* (*)(ggml_context*, ggml_tensor*, ggml_tensor*);

/// `function` on two arrays that broadcast. The result has the type of `left`, or float32 if
/// `left` must grow.
Array broadcast(BinaryFunction function, const Array& left, const Array& right);

}  // namespace opgauge::ggml
