// Quotients and remainders.
#include <algorithm>
#include <cmath>

#include "cases/error.h"
#include "reference/ops/families.h"
#include "reference/ops/function_errors.h"
#include "reference/ops/pointwise.h"

namespace opgauge::reference {
namespace {

enum class Toward { Zero, Floor };

TensorType whole_division_type(const Call& call) {
  TensorType type = broadcast_type(call, no_bools);
  if (is_floating(type.dtype) || std::ranges::count(type.shape, 0) > 0) return type;
  if (const Tensor other = call.data("other")) {
    const Tensor divisors = other.to(type.dtype).to(DType::Int64);
    require((array_of<int64_t>(divisors) != 0).all(), "integer division by zero: other holds a 0");
  }
  return type;
}

TensorType division_mode_type(const Call& call) {
  if (!call->has("rounding_mode")) return broadcast_type(call, integers_to_float);
  const std::string& mode = call->text("rounding_mode");
  if (mode != "floor" && mode != "trunc") {
    throw InputError(unknown_name("rounding mode", mode, {"floor", "trunc"}));
  }
  return whole_division_type(call);
}

/// The remainder with the dividend's sign.
template <class V>
V truncated_remainder(V a, V b) {
  if constexpr (std::is_integral_v<V>) {
    return b == -1 ? 0 : a % b;  // The lowest int64 over -1 traps.
  } else {
    return std::fmod(a, b);
  }
}

/// Whether the floor of a quotient lies one below its truncation.
template <class V>
bool floor_is_lower(V remainder, V divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0);
}

template <class V>
V remainder_toward(Toward toward, V a, V b) {
  const V rest = truncated_remainder(a, b);
  return toward == Toward::Floor && floor_is_lower(rest, b) ? rest + b : rest;
}

template <class V>
V quotient_toward(Toward toward, V a, V b) {
  if constexpr (std::is_integral_v<V>) {
    if (b == -1) return negated(a);
    return a / b - (toward == Toward::Floor && floor_is_lower(a % b, b));
  } else {
    if (toward == Toward::Zero || b == 0) return std::trunc(a / b);
    // The floor of the exact quotient, as in Python, and not that of the rounded one.
    const V rest = std::fmod(a, b);
    return std::rint((a - rest) / b) - floor_is_lower(rest, b);
  }
}

bool small_whole_numbers(float a, float b, const Precision& p) {
  return a == std::trunc(a) && b == std::trunc(b) && std::abs(a) + std::abs(b) <= p.exact_integers;
}

/// By how many whole steps a rounded quotient may be off, given the quotient's relative error.
float steps_in_doubt(float a, float b, float relative, const Precision& p) {
  if (a == 0 || std::isinf(b) || small_whole_numbers(a, b, p)) return 0;
  const double quotient = std::abs(static_cast<double>(a) / b);
  if (quotient < p.smallest_normal) return 1;
  return static_cast<float>(std::floor(quotient * (1 + double{relative})) -
                            std::floor(quotient * (1 - double{relative})));
}

/// In float16, PyTorch rounds the quotient to float16 first. Its floor is safe from that while the
/// rounding stays under half a step.
auto rounded_quotient_error(Toward toward, DType dtype) {
  return [=](float a, float b, float y, const Precision& p) {
    const Precision& half = kFloat16Arithmetic;
    const bool stored = dtype == DType::Float16 && !small_whole_numbers(a, b, half) &&
                        (toward == Toward::Zero || std::abs(y) * half.ulps(1) >= 0.5F);
    return stored ? steps_in_doubt(a, b, p.division() + half.ulps(1), half)
                  : steps_in_doubt(a, b, p.division() + p.unit, p);
  };
}

/// Of `a - b * quotient`. However large the quotient, the result has to stay near the range of b.
float remainder_error(float a, float b, float y, const Precision& p) {
  if (std::isinf(b) || small_whole_numbers(a, b, p)) return 0;
  const float jump = steps_in_doubt(a, b, p.division(), p) * std::abs(b);
  return std::min(jump + p.ulps(1) * (std::abs(a - y) + std::abs(y) + jump), 2 * std::abs(b));
}

constexpr auto kTrueDivision = []<class T>(T, const Call& call) {
  return within<T>(
      call, [](T a, T b) { return a / b; },
      [](float, float b, float y, const Precision& p) { return quotient_error(b, y, p); },
      operand<T>(call, "self"), scaling_operand(call, kDTypeOf<T>));
};

constexpr auto kDivisionWithMode = []<class T>(T zero, const Call& call) {
  if (!call->has("rounding_mode")) return kTrueDivision(zero, call);
  const Toward toward = call->text("rounding_mode") == "floor" ? Toward::Floor : Toward::Zero;
  const auto formula = [toward](auto a, auto b) { return quotient_toward(toward, a, b); };
  const DType dtype = call.output().dtype;
  if (!is_floating(dtype)) {
    return exactly<int64_t>(call, formula, operand<int64_t>(call, "self"),
                            operand<int64_t>(call, "other"));
  }
  return within<T>(call, formula, rounded_quotient_error(toward, dtype), operand<T>(call, "self"),
                   scaling_operand(call, kDTypeOf<T>));
};

auto remainders(Toward toward) {
  const auto formula = [toward](auto a, auto b) { return remainder_toward(toward, a, b); };
  return [formula]<class T>(T, const Call& call) {
    if (!is_floating(call.output().dtype)) {
      return exactly<int64_t>(call, formula, operand<int64_t>(call, "self"),
                              operand<int64_t>(call, "other"));
    }
    return within<T>(call, formula, remainder_error, operand<T>(call, "self"),
                     operand<T>(call, "other"));
  };
}

}  // namespace

Ops division_ops() {
  return {
      pointwise("aten.div.Tensor(Tensor self, Tensor other)", typed<integers_to_float>,
                kTrueDivision),
      pointwise("aten.div.Tensor_mode(Tensor self, Tensor other, str? rounding_mode)",
                division_mode_type, kDivisionWithMode),
      pointwise("aten.remainder.Tensor(Tensor self, Tensor other)", whole_division_type,
                remainders(Toward::Floor)),
      pointwise("aten.fmod.Tensor(Tensor self, Tensor other)", whole_division_type,
                remainders(Toward::Zero)),
  };
}

}  // namespace opgauge::reference
