// Mathematical functions of one tensor.
#include <cmath>
#include <limits>
#include <numbers>

#include "reference/ops/families.h"
#include "reference/ops/function_errors.h"
#include "reference/ops/pointwise.h"

namespace opgauge::reference {
namespace {

/// Vulkan promises nothing outside [-pi, pi], so a kernel first subtracts a multiple of 2 pi.
float sine_error(float x, float /*y*/, const Precision& p) {
  return std::min(p.trig_error + p.ulps(2) * std::abs(x), 2 + p.trig_error);
}

float tangent_error(float x, float y, const Precision& p) {
  const float error = sine_error(x, y, p);
  const float least_cosine = 1 / std::sqrt(1 + y * y) - error;
  if (least_cosine <= 0) return std::numeric_limits<float>::max();
  return error * (1 + std::abs(y)) / least_cosine + (p.division() + p.ulps(1)) * std::abs(y);
}

/// The bound of a natural logarithm times `factor`.
auto scaled_log_error(float factor) {
  return [factor](float, float y, const Precision& p) {
    return p.log(y / factor) * factor + p.ulps(2.5F) * std::abs(y);
  };
}

/// In float16, PyTorch rounds the root to float16 in some elements of a tensor.
constexpr auto kInverseRoot = []<class T>(T, const Call& call) {
  const float of_storage = call.output().dtype == DType::Float16 ? kFloat16Arithmetic.unit : 0;
  return within<T>(
      call, [](T x) { return 1 / std::sqrt(x); },
      [=](float, float y, const Precision& p) {
        return (p.inverse_sqrt() + p.ulps(1) + of_storage) * y;
      },
      operand<T>(call, "self"));
};

/// Rounding leaves integers as they are.
template <class Formula>
Op rounding_function(std::string_view schema, Formula formula) {
  return exact_function<no_bools>(schema, [formula]<class V>(V x) {
    if constexpr (std::is_integral_v<V>) {
      return x;
    } else {
      return formula(x);
    }
  });
}

}  // namespace

Ops transcendental_ops() {
  return {
      real_function(
          "aten.exp.default(Tensor self)", [](auto x) { return std::exp(x); },
          [](float x, float y, const Precision& p) { return (p.exp(x) + p.ulps(1)) * y; }),
      real_function(
          "aten.expm1.default(Tensor self)", [](auto x) { return std::expm1(x); },
          [](float x, float y, const Precision& p) {
            return exp_minus_one_error(x, y, p) * series_share(x);
          }),
      real_function(
          "aten.log.default(Tensor self)", [](auto x) { return std::log(x); },
          [](float, float y, const Precision& p) { return p.log(y) + p.ulps(1) * std::abs(y); }),
      real_function(
          "aten.log2.default(Tensor self)", [](auto x) { return std::log2(x); },
          scaled_log_error(std::numbers::log2e_v<float>)),
      real_function(
          "aten.log10.default(Tensor self)", [](auto x) { return std::log10(x); },
          scaled_log_error(std::numbers::log10e_v<float>)),
      real_function(
          "aten.log1p.default(Tensor self)", [](auto x) { return std::log1p(x); }, log1p_error),
      real_function(
          "aten.sin.default(Tensor self)", [](auto x) { return std::sin(x); }, sine_error),
      real_function(
          "aten.cos.default(Tensor self)", [](auto x) { return std::cos(x); }, sine_error),
      real_function(
          "aten.tan.default(Tensor self)", [](auto x) { return std::tan(x); }, tangent_error),
      real_function(
          "aten.tanh.default(Tensor self)", [](auto x) { return std::tanh(x); }, tanh_error),
      real_function(
          "aten.erf.default(Tensor self)", [](auto x) { return std::erf(x); },
          [](float, float, const Precision& p) { return erf_error(p); }),
  };
}

Ops algebraic_ops() {
  return {
      real_function(
          "aten.sqrt.default(Tensor self)", [](auto x) { return std::sqrt(x); },
          [](float, float y, const Precision& p) { return (p.sqrt() + p.unit) * y; }),
      pointwise("aten.rsqrt.default(Tensor self)", typed<integers_to_float>, kInverseRoot),
      real_function(
          "aten.reciprocal.default(Tensor self)", [](auto x) { return 1 / x; }, quotient_error),
      exact_function<no_bools>("aten.neg.default(Tensor self)", [](auto x) { return negated(x); }),
      exact_function<no_bools>("aten.abs.default(Tensor self)",
                               [](auto x) { return std::signbit(x) ? negated(x) : x; }),
      exact_function<any_dtype>("aten.sign.default(Tensor self)",
                                []<class V>(V x) { return static_cast<V>((x > 0) - (x < 0)); }),
      rounding_function("aten.floor.default(Tensor self)", [](auto x) { return std::floor(x); }),
      rounding_function("aten.ceil.default(Tensor self)", [](auto x) { return std::ceil(x); }),
      rounding_function("aten.trunc.default(Tensor self)", [](auto x) { return std::trunc(x); }),
      rounding_function("aten.round.default(Tensor self)", [](auto x) { return std::rint(x); }),
  };
}

}  // namespace opgauge::reference
