#include "reference/ops/operands.h"

#include "cases/error.h"
#include "reference/ops/dims.h"

namespace opgauge::reference {

void expect_floating(const Call& call, std::string_view name) {
  if (!call->has(name)) return;
  const DType dtype = call.type(name).dtype;
  require(is_floating(dtype), "{} must be floating, but is {}", name, name_of(dtype));
}

void expect_not_bool(const Call& call, std::string_view name) {
  require(!call->has(name) || call.type(name).dtype != DType::Bool, "{} must not be bool", name);
}

void expect_dtype(const Call& call, std::string_view name, DType dtype) {
  if (!call->has(name)) return;
  const DType actual = call.type(name).dtype;
  require(actual == dtype, "{} must be {}, but is {}", name, name_of(dtype), name_of(actual));
}

void expect_rank(const Call& call, std::string_view name, int64_t lowest, int64_t highest) {
  if (!call->has(name)) return;
  const int64_t rank = call.type(name).rank();
  if (rank >= lowest && rank <= highest) return;
  reject("{} must have rank {}{}, but has shape {}", name, lowest,
         lowest == highest ? "" : fmt::format(" to {}", highest), describe(call.shape(name)));
}

void expect_shape(const Call& call, std::string_view name, const Shape& shape) {
  if (!call->has(name) || call.shape(name) == shape) return;
  reject("{} must have shape {}, but has {}", name, describe(shape), describe(call.shape(name)));
}

void expect_broadcast_to(const Call& call, std::string_view name, const Shape& shape) {
  if (!call->has(name) || broadcast_shapes(call.shape(name), shape) == shape) return;
  reject("{} of shape {} does not broadcast to {}", name, describe(call.shape(name)),
         describe(shape));
}

Tensor widened(const Tensor& data, DType real) {
  return data.to(is_floating(data.dtype()) ? real : DType::Int64);
}

Tensor scalar_of(double value, DType dtype) { return Tensor::of<double>({}, {value}).to(dtype); }

Tensor narrowed(const Tensor& tensor, int64_t dim, int64_t start, int64_t length) {
  Shape shape = tensor.shape();
  if (shape[dim] == length) return tensor;
  const Shape strides = strides_of(shape);
  shape[dim] = length;
  return read_strided(tensor, shape, strides, start * strides[dim]);
}

}  // namespace opgauge::reference
