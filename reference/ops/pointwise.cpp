#include "reference/ops/pointwise.h"

#include "cases/error.h"
#include "reference/ops/dims.h"

namespace opgauge::reference {

DType any_dtype(DType common) { return common; }

DType floats_only(DType common) {
  require(is_floating(common), "takes floating tensors only, not {}", name_of(common));
  return common;
}

DType no_floats(DType common) {
  require(!is_floating(common), "takes integer and bool tensors only, not {}", name_of(common));
  return common;
}

DType no_bools(DType common) {
  require(common != DType::Bool, "does not take bool tensors");
  return common;
}

DType integers_to_float(DType common) { return is_floating(common) ? common : DType::Float32; }

DType gives_bool(DType /*common*/) { return DType::Bool; }

TensorType broadcast_type(const Call& call, DTypeRule rule) {
  const std::vector<ValueId> tensors = call->inputs();
  Shape shape;
  for (const ValueId id : tensors) shape = broadcast_shapes(shape, call.type(id).shape);
  return {rule(result_type(call, tensors)), shape};
}

Tensor operand(const Call& call, std::string_view name, DType common, DType computed_in) {
  const bool unrounded = computed_in == DType::Float64 && is_floating(call.output().dtype);
  const Tensor data = unrounded ? call.data(name) : call.data(name).to(common);
  return broadcast_to(data.to(computed_in), call.output().shape);
}

Tensor scaling_operand(const Call& call, DType computed_in) {
  const DType dtype = call.output().dtype;
  const bool single = dtype == DType::Float16 && call.type("other").count() == 1;
  return operand(call, "other", single ? DType::Float32 : dtype, computed_in);
}

Estimates exact_result(const Call& call, const Tensor& value) {
  const DType dtype = call.output().dtype;
  return {{is_floating(dtype) ? value : value.to(dtype)}};
}

}  // namespace opgauge::reference
