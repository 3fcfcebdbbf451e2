// Sums, products and powers of two operands.
#include <cmath>
#include <numbers>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/pointwise.h"

namespace opgauge::reference {
namespace {

TensorType addition_type(const Call& call) {
  TensorType type = broadcast_type(call, any_dtype);
  const DType alpha = scalar_dtype(call, "alpha");
  require(alpha != DType::Bool || type.dtype == DType::Bool, "a bool alpha needs bool tensors");
  require(alpha != DType::Float32 || is_floating(type.dtype), "alpha must be an integer for {}",
          name_of(type.dtype));
  require_scalar_fits(type.dtype, call, "alpha");
  return type;
}

TensorType subtraction_type(const Call& call) {
  for (const ValueId id : call->inputs()) no_bools(call.type(id).dtype);
  return addition_type(call);
}

/// In float16, PyTorch rounds `alpha * other` to float16 in some elements of a tensor.
auto addition_error(double alpha, DType dtype) {
  int exponent = 0;
  const bool exact_product = std::abs(std::frexp(alpha, &exponent)) == 0.5;
  const bool stored = dtype == DType::Float16 && !exact_product;
  const float of_storage = stored ? kFloat16Arithmetic.ulps(1) : 0;
  const auto scale = static_cast<float>(std::abs(alpha));
  return [=](float, float b, float y, const Precision& p) {
    const float of_product = exact_product ? 0 : (p.ulps(2) + of_storage) * scale * std::abs(b);
    return of_product + (scale == 1 ? 0 : p.smallest_normal) + p.ulps(1) * std::abs(y);
  };
}

auto add_times(int sign) {
  return [sign]<class T>(T, const Call& call) {
    const DType dtype = call.output().dtype;
    if (!is_floating(dtype)) {
      const int64_t alpha = wrapping_multiply(sign, scalar_as<int64_t>(dtype, call, "alpha"));
      return exactly<int64_t>(
          call, [=](int64_t a, int64_t b) { return wrapping_add(a, wrapping_multiply(alpha, b)); },
          operand<int64_t>(call, "self"), operand<int64_t>(call, "other"));
    }
    const auto alpha = static_cast<T>(sign * call->real("alpha"));
    return within<T>(
        call, [=](T a, T b) { return a + alpha * b; }, addition_error(call->real("alpha"), dtype),
        operand<T>(call, "self"), operand<T>(call, "other"));
  };
}

constexpr auto kMultiply = []<class T>(T, const Call& call) {
  if (!is_floating(call.output().dtype)) {
    return exactly<int64_t>(call, wrapping_multiply, operand<int64_t>(call, "self"),
                            operand<int64_t>(call, "other"));
  }
  return within<T>(
      call, [](T a, T b) { return a * b; },
      [](float, float, float y, const Precision& p) { return p.ulps(1) * std::abs(y); },
      operand<T>(call, "self"), scaling_operand(call, kDTypeOf<T>));
};

/// A negative exponent gives zero, unless the base is 1 or -1.
int64_t integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0) {
    if (base != 1 && base != -1) return 0;
    return exponent % 2 == 0 ? 1 : base;
  }
  int64_t power = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = wrapping_multiply(power, base);
    base = wrapping_multiply(base, base);
  }
  return power;
}

/// Vulkan's pow is `exp2(exponent * log2(base))`.
float power_error(float base, float exponent, float y, const Precision& p) {
  if (base == 0 || !std::isfinite(base) || !std::isfinite(exponent)) return 0;
  const float logarithm = std::log2(std::abs(base));
  const float product = exponent * logarithm;
  const float of_product = std::abs(exponent) * p.log(logarithm) + p.ulps(1.5F) * std::abs(product);
  const float relative = std::numbers::ln2_v<float> * of_product + p.exp(product) + p.ulps(1);
  return std::abs(y) * std::min(relative * (1 + relative), 1.0F);
}

/// `exponent(dtype)` gives the exponents in that dtype.
template <class T, class Exponent>
Estimates powers(const Call& call, Exponent exponent) {
  if (!is_floating(call.output().dtype)) {
    return exactly<int64_t>(call, integer_power, operand<int64_t>(call, "self"),
                            exponent(DType::Int64));
  }
  return within<T>(
      call, [](T a, T b) { return std::pow(a, b); }, power_error, operand<T>(call, "self"),
      exponent(kDTypeOf<T>));
}

constexpr auto kTensorPower = []<class T>(T, const Call& call) {
  return powers<T>(call, [&](DType computed_in) {
    return operand(call, "exponent", call.output().dtype, computed_in);
  });
};

TensorType scalar_power_type(const Call& call) {
  TensorType type = call.type("self");
  type.dtype = with_scalar(type.dtype, call, "exponent");
  require(is_floating(type.dtype) || call->real("exponent") >= 0,
          "an integer tensor takes no negative integer exponent");
  require_scalar_fits(type.dtype, call, "exponent");
  return type;
}

constexpr auto kScalarPower = []<class T>(T, const Call& call) {
  const TensorType& output = call.output();
  const double exponent = call->real("exponent");
  // In float32 PyTorch takes a square root, which differs from pow at -0 and at -infinity.
  if (std::abs(exponent) == 0.5 && output.dtype == DType::Float32) {
    return within<T>(
        call, [=](T x) { return exponent > 0 ? std::sqrt(x) : 1 / std::sqrt(x); },
        [=](float x, float y, const Precision& p) { return power_error(x, exponent, y, p); },
        operand<T>(call, "self"));
  }
  return powers<T>(call, [&](DType computed_in) {
    const DType rounded_to = computed_in == DType::Float64 ? computed_in : output.dtype;
    return broadcast_to(scalar_in(rounded_to, call, "exponent").to(computed_in), output.shape);
  });
};

}  // namespace

Ops arithmetic_ops() {
  return {
      pointwise("aten.add.Tensor(Tensor self, Tensor other, Scalar alpha=1)", addition_type,
                add_times(1)),
      pointwise("aten.sub.Tensor(Tensor self, Tensor other, Scalar alpha=1)", subtraction_type,
                add_times(-1)),
      pointwise("aten.mul.Tensor(Tensor self, Tensor other)", typed<any_dtype>, kMultiply),
      pointwise("aten.pow.Tensor_Tensor(Tensor self, Tensor exponent)", typed<no_bools>,
                kTensorPower),
      pointwise("aten.pow.Tensor_Scalar(Tensor self, Scalar exponent)", scalar_power_type,
                kScalarPower),
  };
}

}  // namespace opgauge::reference
