// PyTorch's rules for the dtype of a result, and for fitting a `Scalar` argument into a dtype.
#pragma once

#include <string_view>
#include <vector>

#include "reference/call.h"

namespace opgauge::reference {

/// As `torch.promote_types`.
DType promote(DType left, DType right);

/// As `torch.result_type`. A rank-0 tensor counts only if its kind (bool, integer, floating) is
/// above that of all tensors with dims.
DType result_type(const Call& call, const std::vector<ValueId>& tensors);

/// Bool, int64 or float32: the dtype that a `Scalar` has on its own.
DType scalar_dtype(const Call& call, std::string_view name);

/// The result type of `tensors` and a `Scalar`, which counts only if its kind is higher.
DType with_scalar(DType tensors, const Call& call, std::string_view name);

/// A `Scalar` as a rank-0 tensor, rounded or wrapped into `dtype`.
Tensor scalar_in(DType dtype, const Call& call, std::string_view name);

/// Rejects a `Scalar` that overflows `dtype`. As in PyTorch, uint8 takes integers down to -255.
void require_scalar_fits(DType dtype, const Call& call, std::string_view name);

/// Whether `value`, rounded toward zero, is a value of the integer dtype.
bool truncates_into(DType dtype, double value);

/// The dtype in which the code for `T` returns a result of `dtype`.
template <class T>
constexpr DType carrier(DType dtype) {
  return is_floating(dtype) ? kDTypeOf<T> : dtype;
}

}  // namespace opgauge::reference
