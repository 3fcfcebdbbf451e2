#include "reference/ops/view.h"

#include <algorithm>

#include "cases/error.h"
#include "reference/ops/dims.h"

namespace opgauge::reference {

View::View(const Shape& whole) : shape(whole), strides(strides_of(whole)) {}

void View::narrow(int64_t dim, int64_t start, int64_t length, int64_t step) {
  offset += start * strides[dim];
  shape[dim] = length;
  // A step that is never taken may be large enough to overflow.
  if (length > 1) strides[dim] *= step;
}

void View::insert(int64_t dim, int64_t size, int64_t stride) {
  shape.insert(shape.begin() + dim, size);
  strides.insert(strides.begin() + dim, stride);
}

void View::erase(int64_t dim) {
  shape.erase(shape.begin() + dim);
  strides.erase(strides.begin() + dim);
}

Tensor View::read(const Tensor& source) const {
  const bool whole = element_count(shape) == source.count() && strides == strides_of(shape);
  return whole ? source.reshaped(shape) : read_strided(source, shape, strides, offset);
}

void View::write(const Tensor& source, Tensor& target) const {
  write_strided(source, target, strides, offset);
}

View sliced(const Call& call) {
  const TensorType& self = call.type("self");
  require(self.rank() > 0, "a tensor of rank 0 has no slices");
  const int64_t dim = wrap_dim(call->integer("dim"), self.rank());
  const int64_t step = call->integer("step");
  require(step > 0, "step must be positive, but is {}", step);

  const int64_t size = self.shape[dim];
  const auto position = [&](std::string_view name, int64_t otherwise) {
    const int64_t written = call->has(name) ? call->integer(name) : otherwise;
    return std::clamp<int64_t>(written < 0 ? written + size : written, 0, size);
  };
  const int64_t start = position("start", 0);
  const int64_t end = position("end", size);
  View view(self.shape);
  view.narrow(dim, start, end > start ? (end - start - 1) / step + 1 : 0, step);
  return view;
}

}  // namespace opgauge::reference
