// How the ops that add up many terms check and read their tensor arguments.
#pragma once

#include <cstdint>
#include <string_view>

#include "reference/call.h"

namespace opgauge::reference {

// Each check rejects with the argument's name. One that is None passes.
void expect_floating(const Call& call, std::string_view name);
void expect_not_bool(const Call& call, std::string_view name);
void expect_dtype(const Call& call, std::string_view name, DType dtype);
void expect_rank(const Call& call, std::string_view name, int64_t lowest, int64_t highest);
void expect_shape(const Call& call, std::string_view name, const Shape& shape);
void expect_broadcast_to(const Call& call, std::string_view name, const Shape& shape);

/// The data as `real` if it is floating, and otherwise as Int64.
Tensor widened(const Tensor& data, DType real);

template <class T>
Tensor operand_of(const Call& call, std::string_view name) {
  return widened(call.data(name), kDTypeOf<T>);
}

/// A tensor of rank 0.
Tensor scalar_of(double value, DType dtype);

/// The `length` positions of `dim` from `start` on.
Tensor narrowed(const Tensor& tensor, int64_t dim, int64_t start, int64_t length);

/// Calls `visitor` with a zero of the type in which widened data is added and multiplied. Integers
/// are unsigned there, so that they wrap as in PyTorch.
template <class Visitor>
void visit_widened(DType dtype, Visitor&& visitor) {
  if (dtype == DType::Float32) return visitor(float{});
  if (dtype == DType::Float64) return visitor(double{});
  return visitor(uint64_t{});
}

}  // namespace opgauge::reference
