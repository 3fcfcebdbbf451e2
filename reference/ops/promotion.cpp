#include "reference/ops/promotion.h"

#include <cmath>
#include <limits>
#include <optional>

#include "cases/error.h"
#include "cases/half.h"

namespace opgauge::reference {
namespace {

int kind_rank(DType dtype) { return is_floating(dtype) ? 2 : dtype == DType::Bool ? 0 : 1; }

DType unless_higher_kind(DType strong, DType weak) {
  return kind_rank(weak) > kind_rank(strong) ? weak : strong;
}

bool scalar_fits(DType dtype, const Call& call, std::string_view name) {
  const double value = call->real(name);
  if (dtype == DType::Bool) return true;
  if (is_floating(dtype)) {
    const float largest =
        dtype == DType::Float16 ? kLargestHalf : std::numeric_limits<float>::max();
    return !std::isfinite(value) || std::abs(value) <= largest;
  }
  if (scalar_dtype(call, name) == DType::Float32) {
    return truncates_into(dtype, std::floor(value)) && truncates_into(dtype, std::ceil(value));
  }
  return dtype == DType::Int64 ||
         truncates_into(dtype, dtype == DType::UInt8 ? std::abs(value) : value);
}

}  // namespace

DType promote(DType left, DType right) {
  if (left == right) return left;
  if (kind_rank(left) != kind_rank(right)) return unless_higher_kind(left, right);
  require(size_of(left) != size_of(right), "{} with {} gives int16, which is not a dtype here",
          name_of(left), name_of(right));
  return size_of(left) > size_of(right) ? left : right;
}

DType result_type(const Call& call, const std::vector<ValueId>& tensors) {
  std::optional<DType> with_dims;
  std::optional<DType> rank_zero;
  for (const ValueId id : tensors) {
    const TensorType& type = call.type(id);
    std::optional<DType>& group = type.rank() > 0 ? with_dims : rank_zero;
    group = promote(group.value_or(type.dtype), type.dtype);
  }
  const DType weak = rank_zero.value_or(DType::Bool);
  return unless_higher_kind(with_dims.value_or(weak), weak);
}

DType scalar_dtype(const Call& call, std::string_view name) {
  const ArgumentValue& scalar = call->argument(name);
  if (std::holds_alternative<bool>(scalar)) return DType::Bool;
  return std::holds_alternative<int64_t>(scalar) ? DType::Int64 : DType::Float32;
}

DType with_scalar(DType tensors, const Call& call, std::string_view name) {
  return unless_higher_kind(tensors, scalar_dtype(call, name));
}

Tensor scalar_in(DType dtype, const Call& call, std::string_view name) {
  const bool whole = scalar_dtype(call, name) == DType::Int64;
  return whole ? Tensor::of<int64_t>({}, {call->integer(name)}).to(dtype)
               : Tensor::of<double>({}, {call->real(name)}).to(dtype);
}

void require_scalar_fits(DType dtype, const Call& call, std::string_view name) {
  require(scalar_fits(dtype, call, name), "{} = {} does not fit in {}", name, call->real(name),
          name_of(dtype));
}

bool truncates_into(DType dtype, double value) {
  const double whole = std::trunc(value);
  if (dtype == DType::UInt8) return whole >= 0 && whole < 256;
  const auto limit = static_cast<double>(uint64_t{1} << (8 * size_of(dtype) - 1));
  return whole >= -limit && whole < limit;
}

}  // namespace opgauge::reference
