// Activation functions, and clamping.
#include <cmath>
#include <limits>
#include <numbers>

#include "cases/error.h"
#include "reference/ops/families.h"
#include "reference/ops/function_errors.h"
#include "reference/ops/pointwise.h"

namespace opgauge::reference {
namespace {

/// NaN in any of the three gives NaN, and `high` wins over a `low` above it.
template <class V>
V clamped(V x, V low, V high) {
  const V raised = x < low || std::isnan(low) ? low : x;
  return raised > high || std::isnan(high) ? high : raised;
}

TensorType clamp_type(const Call& call) {
  require(call->has("min") || call->has("max"), "needs at least one of min and max");
  TensorType type = call.type("self");
  for (const char* limit : {"min", "max"}) {
    if (call->has(limit)) type.dtype = with_scalar(type.dtype, call, limit);
  }
  for (const char* limit : {"min", "max"}) {
    if (call->has(limit)) require_scalar_fits(type.dtype, call, limit);
  }
  no_bools(type.dtype);
  return type;
}

/// Unlike clamp, hardtanh keeps an integer dtype, and truncates its limits.
TensorType hardtanh_type(const Call& call) {
  TensorType type = broadcast_type(call, no_bools);
  for (const char* limit : {"min_val", "max_val"}) {
    if (is_floating(type.dtype) || type.dtype == DType::Int64) {
      require_scalar_fits(type.dtype, call, limit);
    } else {
      require(truncates_into(type.dtype, call->real(limit)), "{} = {} does not fit in {}", limit,
              call->real(limit), name_of(type.dtype));
    }
  }
  return type;
}

auto clamp_between(const char* low_name, const char* high_name) {
  return [=]<class T>(T, const Call& call) {
    return computing_in<T>(call.output().dtype, [&]<class V>(V) {
      using Limits = std::numeric_limits<V>;
      const DType dtype = carrier<float>(call.output().dtype);
      const auto limit = [&](const char* name, V otherwise) {
        return call->has(name) ? scalar_as<V>(dtype, call, name) : otherwise;
      };
      const V low = limit(low_name, Limits::has_infinity ? -Limits::infinity() : Limits::min());
      const V high = limit(high_name, Limits::has_infinity ? Limits::infinity() : Limits::max());
      return exactly<V>(
          call, [=](V x) { return clamped(x, low, high); }, operand<V>(call, "self"));
    });
  };
}

TensorType hardshrink_type(const Call& call) {
  TensorType type = broadcast_type(call, floats_only);
  require_scalar_fits(type.dtype, call, "lambd");
  return type;
}

constexpr auto kHardshrink = []<class T>(T, const Call& call) {
  const T lambd = scalar_as<T>(call.output().dtype, call, "lambd");
  return exactly<T>(
      call, [=](T x) { return std::abs(x) <= lambd ? 0 : x; }, operand<T>(call, "self"));
};

/// `x / 6 + 0.5` is as sound as `(x + 3) / 6`, and cancels near -3.
float hardsigmoid_error(float x, float y, const Precision& p) {
  const float of_sixth = std::abs(x) < 3.01F ? p.division() * std::abs(x) / 6 : 0;
  return of_sixth + (p.division() + p.ulps(2)) * y;
}

float hardswish_error(float x, float y, const Precision& p) {
  const float gate = std::clamp(x / 6 + 0.5F, 0.0F, 1.0F);
  return std::abs(x) * hardsigmoid_error(x, gate, p) + p.ulps(1.5F) * std::abs(y);
}

float silu_error(float x, float y, const Precision& p) {
  return std::abs(x) * sigmoid_error(x, y / x, p) + p.ulps(1) * std::abs(y);
}

constexpr auto kLeakyRelu = []<class T>(T, const Call& call) {
  const auto slope = static_cast<T>(call->real("negative_slope"));
  return within<T>(
      call, [=](T x) { return x > 0 ? x : x * slope; },
      [](float x, float y, const Precision& p) { return x > 0 ? 0 : p.ulps(1.5F) * std::abs(y); },
      operand<T>(call, "self"));
};

TensorType gelu_type(const Call& call) {
  const std::string& form = call->text("approximate");
  if (form != "none" && form != "tanh") {
    throw InputError(unknown_name("approximation", form, {"none", "tanh"}));
  }
  return broadcast_type(call, floats_only);
}

template <class T>
T gelu_tanh_argument(T x) {
  constexpr T kRootOfTwoOverPi = std::numbers::sqrt2_v<T> * std::numbers::inv_sqrtpi_v<T>;
  return kRootOfTwoOverPi * (x + static_cast<T>(0.044715) * x * x * x);
}

/// Of `x / 2 * (1 + gate)`. The sum cancels in the negative tail, where the gate's error grows with
/// x; far out, a sound kernel has to give zero.
float gated_error(float x, float y, float gate_error, const Precision& p) {
  constexpr float kTailEnd = -256;
  return std::abs(std::max(x, kTailEnd)) / 2 * gate_error + p.ulps(2.5F) * std::abs(y);
}

float exact_gelu_error(float x, float y, const Precision& p) {
  // Where 2x overflows, PyTorch gives x, infinity or NaN, depending on the tensor's size.
  if (x > std::numeric_limits<float>::max() / 2) return kAnyValue;
  return gated_error(x, y, erf_error(p), p);
}

float tanh_gelu_error(float x, float y, const Precision& p) {
  const float argument = gelu_tanh_argument(std::clamp(x, -16.0F, 16.0F));
  const float gate = x == 0 ? 0 : y / x * 2 - 1;
  const float of_argument = std::max(1 - gate * gate, 0.0F) * std::abs(argument) * p.ulps(4);
  return gated_error(x, y, tanh_error(argument, gate, p) + of_argument, p);
}

constexpr auto kGelu = []<class T>(T, const Call& call) {
  const Tensor self = operand<T>(call, "self");
  if (call->text("approximate") == "tanh") {
    return within<T>(
        call, [](T x) { return x / 2 * (1 + std::tanh(gelu_tanh_argument(x))); }, tanh_gelu_error,
        self);
  }
  return within<T>(
      call, [](T x) { return x / 2 * (1 + std::erf(x / std::numbers::sqrt2_v<T>)); },
      exact_gelu_error, self);
};

auto elu_error(float negative_scale, float input_scale) {
  return [=](float x, float y, const Precision& p) {
    if (x > 0) return p.ulps(1.5F) * std::abs(y);
    const float argument = x * input_scale;
    const float inner = y / negative_scale;
    const float of_argument = inner > -1 ? (inner + 1) * std::abs(argument) * p.ulps(1.5F) : 0;
    return std::abs(negative_scale) * (exp_minus_one_error(argument, inner, p) + of_argument) +
           p.ulps(3) * std::abs(y);
  };
}

constexpr auto kElu = []<class T>(T, const Call& call) {
  const auto scale = static_cast<T>(call->real("scale"));
  const T negative_scale = static_cast<T>(call->real("alpha")) * scale;
  const auto input_scale = static_cast<T>(call->real("input_scale"));
  return within<T>(
      call, [=](T x) { return x > 0 ? x * scale : std::expm1(x * input_scale) * negative_scale; },
      elu_error(negative_scale, input_scale), operand<T>(call, "self"));
};

auto softplus_error(double beta, double threshold) {
  return [=](float x, float y, const Precision& p) -> float {
    const double exact = x * beta;
    const auto scaled = static_cast<float>(exact);
    const bool side_in_doubt =
        scaled != exact && std::abs(exact - threshold) <= p.ulps(2) * std::abs(threshold);
    if (exact > threshold && !side_in_doubt) return 0;
    const float power = std::exp(std::min(scaled, 80.0F));
    const float of_power = power / (1 + power) * (p.exp(scaled) + p.ulps(1.5F) * std::abs(scaled));
    const float jump = side_in_doubt ? std::log1p(1 / power) : 0;
    const float of_log = log1p_error(power, static_cast<float>(y * beta), p);
    return (of_power + of_log + jump + p.smallest_normal) / std::abs(beta) +
           (p.division() + p.ulps(1)) * std::abs(y);
  };
}

constexpr auto kSoftplus = []<class T>(T, const Call& call) {
  const auto beta = static_cast<T>(call->real("beta"));
  const auto threshold = static_cast<T>(call->real("threshold"));
  return within<T>(
      call, [=](T x) { return x * beta > threshold ? x : std::log1p(std::exp(x * beta)) / beta; },
      softplus_error(call->real("beta"), call->real("threshold")), operand<T>(call, "self"));
};

}  // namespace

Ops activation_ops() {
  return {
      exact_function<no_bools>("aten.relu.default(Tensor self)",
                               [](auto x) { return x < 0 ? 0 : x; }),
      exact_function<no_bools>("aten.relu6.default(Tensor self)",
                               []<class V>(V x) { return clamped<V>(x, 0, 6); }),
      pointwise("aten.clamp.default(Tensor self, Scalar? min=None, Scalar? max=None)", clamp_type,
                clamp_between("min", "max")),
      pointwise("aten.hardtanh.default(Tensor self, Scalar min_val=-1, Scalar max_val=1)",
                hardtanh_type, clamp_between("min_val", "max_val")),
      pointwise("aten.hardshrink.default(Tensor self, Scalar lambd=0.5)", hardshrink_type,
                kHardshrink),
      real_function<floats_only>(
          "aten.hardsigmoid.default(Tensor self)",
          []<class T>(T x) { return clamped<T>(x + 3, 0, 6) / 6; }, hardsigmoid_error),
      real_function<floats_only>(
          "aten.hardswish.default(Tensor self)",
          []<class T>(T x) { return x * clamped<T>(x + 3, 0, 6) / 6; }, hardswish_error),
      real_function(
          "aten.sigmoid.default(Tensor self)", [](auto x) { return 1 / (1 + std::exp(-x)); },
          sigmoid_error),
      real_function<floats_only>(
          "aten.silu.default(Tensor self)", [](auto x) { return x / (1 + std::exp(-x)); },
          silu_error),
      pointwise("aten.leaky_relu.default(Tensor self, Scalar negative_slope=0.01)",
                typed<floats_only>, kLeakyRelu),
      pointwise("aten.gelu.default(Tensor self, str approximate='none')", gelu_type, kGelu),
      pointwise(
          "aten.elu.default(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1)",
          typed<floats_only>, kElu),
      pointwise("aten.softplus.default(Tensor self, Scalar beta=1, Scalar threshold=20)",
                typed<floats_only>, kSoftplus),
  };
}

}  // namespace opgauge::reference
