// A strided window on a tensor, which is how the moving ops say where each element comes from.
#pragma once

#include <cstdint>

#include "reference/call.h"

namespace opgauge::reference {

struct View {
  /// All of a dense tensor.
  explicit View(const Shape& whole);

  /// Keeps `length` positions of `dim`: `start`, `start + step`, and so on.
  void narrow(int64_t dim, int64_t start, int64_t length, int64_t step = 1);

  /// Puts a new dim before `dim`. With a stride of zero it repeats the elements.
  void insert(int64_t dim, int64_t size, int64_t stride);
  void erase(int64_t dim);

  Tensor read(const Tensor& source) const;

  /// `source` has the view's shape and the target's dtype.
  void write(const Tensor& source, Tensor& target) const;

  Shape shape;
  Shape strides;
  int64_t offset = 0;
};

/// The part of `self` that the arguments `dim`, `start`, `end` and `step` name, as in Python.
View sliced(const Call& call);

}  // namespace opgauge::reference
