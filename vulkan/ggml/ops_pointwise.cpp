// Unary and binary arithmetic, and the operators that make a tensor from scalars.
#include <cmath>
#include <limits>
#include <numbers>

#include "vulkan/ggml/lowering.h"

namespace opgauge::ggml {
namespace {

using UnaryFunction = ggml_tensor* (*)(ggml_context*, ggml_tensor*);

/// For a function that has a float16 shader.
auto unary(UnaryFunction function) {
  return [=](const Call& call) { return call.number("self").apply(function); };
}

auto unary32(UnaryFunction function) {
  return [=](const Call& call) { return call.number32("self").apply(function); };
}

auto logarithm(double factor) {
  return [=](const Call& call) { return call.number32("self").apply(ggml_log).scaled(factor); };
}

Array one_over(const Array& x) {
  return broadcast(ggml_div, Array::filled(x.context(), x.shape(), 1), x);
}

Array clamped(const Call& call, double low, double high) {
  need(low <= high, "ggml does not define a clamp whose ends are crossed or NaN");
  // ggml_clamp works in place.
  return call.number32("self").copy().apply(ggml_clamp, static_cast<float>(low),
                                            static_cast<float>(high));
}

Array clamp(const Call& call) {
  constexpr double kNoLimit = std::numeric_limits<double>::infinity();
  return clamped(call, call->has("min") ? call->real("min") : -kNoLimit,
                 call->has("max") ? call->real("max") : kNoLimit);
}

Array gelu(const Call& call) {
  return call.number("self").apply(call->text("approximate") == "tanh" ? ggml_gelu : ggml_gelu_erf);
}

Array elu(const Call& call) {
  need(call->real("alpha") == 1 && call->real("scale") == 1 && call->real("input_scale") == 1,
       "ggml's elu has no parameters");
  return call.number("self").apply(ggml_elu);
}

Array softplus(const Call& call) {
  need(call->real("beta") == 1 && call->real("threshold") == 20,
       "ggml's softplus has beta 1 and threshold 20");
  return call.number("self").apply(ggml_softplus);
}

Array leaky_relu(const Call& call) {
  const auto slope = static_cast<float>(call->real("negative_slope"));
  return call.number32("self").apply(ggml_leaky_relu, slope, /*inplace=*/false);
}

Array power(const Call& call) {
  need(call->real("exponent") == 2, "ggml has no power but the square");
  return call.number32("self").apply(ggml_sqr);
}

Array tangent(const Call& call) {
  const Array x = call.number32("self");
  return broadcast(ggml_div, x.apply(ggml_sin), x.apply(ggml_cos));
}

/// ggml's result has the type of its left operand.
Array left_operand(const Call& call) {
  return call.output().dtype == DType::Float16 ? call.number("self") : call.number32("self");
}

auto binary(BinaryFunction function) {
  return [=](const Call& call) {
    return broadcast(function, left_operand(call), call.number("other"));
  };
}

auto binary_with_alpha(BinaryFunction function) {
  return [=](const Call& call) {
    const Array left = left_operand(call);
    return broadcast(function, left, call.number("other").scaled(call->real("alpha")));
  };
}

Array divide_with_mode(const Call& call) {
  if (!call->has("rounding_mode")) return binary(ggml_div)(call);
  need(call->text("rounding_mode") == "trunc", "ggml has no floor division");
  return binary(ggml_div)(call).apply(ggml_trunc);
}

/// ggml makes every value in float32.
void need_exact_in_float32(const Call& call, double value) {
  need(is_floating(call.output().dtype) || std::abs(value) <= 0x1p24,
       "ggml makes integers from float32, which is exact up to 2^24");
}

Array full(const Call& call, double value) {
  need_exact_in_float32(call, value);
  return Array::filled(call.context(), call.output().shape, value);
}

Array arange(const Call& call) {
  const auto parameter = [&](std::string_view name) {
    return is_floating(call.output().dtype) ? call->real(name) : std::trunc(call->real(name));
  };
  const double start = parameter("start");
  const double step = parameter("step");
  const int64_t count = call.output().count();
  need_exact_in_float32(call, std::abs(start) + std::abs(step) * static_cast<double>(count));
  need(count <= 1 << 24, "ggml counts the steps of a range in float32");

  // ggml_arange only ascends, and may count one step more or fewer than PyTorch.
  ggml_tensor* steps = ggml_arange(call.context(), 0, static_cast<float>(count), 1);
  return Array(call.context(), steps, {count})
      .apply(ggml_scale_bias, static_cast<float>(step), static_cast<float>(start));
}

void add_unary_operators(Operators& table) {
  table["aten.abs.default"] = unary(ggml_abs);
  table["aten.ceil.default"] = unary(ggml_ceil);
  table["aten.exp.default"] = unary(ggml_exp);
  table["aten.floor.default"] = unary(ggml_floor);
  table["aten.hardsigmoid.default"] = unary(ggml_hardsigmoid);
  table["aten.hardswish.default"] = unary(ggml_hardswish);
  table["aten.log.default"] = unary(ggml_log);
  table["aten.neg.default"] = unary(ggml_neg);
  table["aten.relu.default"] = unary(ggml_relu);
  table["aten.sigmoid.default"] = unary(ggml_sigmoid);
  table["aten.sign.default"] = unary(ggml_sgn);
  table["aten.silu.default"] = unary(ggml_silu);
  table["aten.tanh.default"] = unary(ggml_tanh);
  table["aten.trunc.default"] = unary(ggml_trunc);
  table["aten.cos.default"] = unary32(ggml_cos);
  table["aten.sin.default"] = unary32(ggml_sin);
  table["aten.sqrt.default"] = unary32(ggml_sqrt);
  table["aten.log2.default"] = logarithm(std::numbers::log2e);
  table["aten.log10.default"] = logarithm(std::numbers::log10e);
  table["aten.tan.default"] = tangent;
  table["aten.gelu.default"] = gelu;
  table["aten.elu.default"] = elu;
  table["aten.softplus.default"] = softplus;
  table["aten.leaky_relu.default"] = leaky_relu;
  table["aten.pow.Tensor_Scalar"] = power;
  table["aten.clamp.default"] = clamp;
  table["aten.relu6.default"] = [](const Call& call) { return clamped(call, 0, 6); };
  table["aten.hardtanh.default"] = [](const Call& call) {
    return clamped(call, call->real("min_val"), call->real("max_val"));
  };
  table["aten.reciprocal.default"] = [](const Call& call) { return one_over(call.number("self")); };
  table["aten.rsqrt.default"] = [](const Call& call) { return one_over(unary32(ggml_sqrt)(call)); };
}

}  // namespace

void add_pointwise_operators(Operators& table) {
  add_unary_operators(table);

  table["aten.add.Tensor"] = binary_with_alpha(ggml_add);
  table["aten.sub.Tensor"] = binary_with_alpha(ggml_sub);
  table["aten.mul.Tensor"] = binary(ggml_mul);
  table["aten.div.Tensor"] = binary(ggml_div);
  table["aten.div.Tensor_mode"] = divide_with_mode;

  table["aten.arange.start_step"] = arange;
  table["aten.scalar_tensor.default"] = [](const Call& call) {
    return full(call, call->real("s"));
  };
  table["aten.full.default"] = table["aten.full_like.default"] = [](const Call& call) {
    return full(call, call->real("fill_value"));
  };
  table["aten.zeros.default"] =
      table["aten.zeros_like.default"] = [](const Call& call) { return full(call, 0); };
  table["aten.ones.default"] =
      table["aten.ones_like.default"] = [](const Call& call) { return full(call, 1); };
}

}  // namespace opgauge::ggml
