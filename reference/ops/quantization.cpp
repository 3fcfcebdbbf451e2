// The ops whose inputs or outputs are quantized activations.
#include "reference/ops/quantization.h"

#include <limits>
#include <type_traits>

#include "cases/error.h"
#include "reference/ops/arrays.h"
#include "reference/ops/convolution.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

/// An integer may be off only as far as the error of the real number can carry it.
template <class T>
Estimate quantized(const Call& call, const Estimate& real, const Quantization& map) {
  const Precision& precision = call.precision();
  const auto inverse = static_cast<T>(1 / map.scale);
  const bool scales_exactly = is_power_of_two(map.scale);
  Tensor levels(DType::Float64, call.output().shape);
  Tensor bounds(DType::Float32, levels.shape());
  for (int64_t i = 0; i < levels.count(); ++i) {
    const double steps = real.value.elements<T>()[i] * inverse;
    const double error = real.bound ? real.bound.elements<float>()[i] : 0;
    const double reach = std::abs(steps) + std::abs(map.zero_point);
    const bool exact = error == 0 && scales_exactly && reach < precision.exact_integers;
    const double doubt = exact || std::isinf(steps)
                             ? 0
                             : error * std::abs(inverse) + precision.division() * std::abs(steps) +
                                   precision.ulps(1) * reach;
    const double level = map.level(steps);
    const double off = std::max(map.level(steps + doubt) - level, level - map.level(steps - doubt));
    levels.elements<double>()[i] = level;
    bounds.elements<float>()[i] =
        std::isnan(steps) || error == kAnyValue ? kAnyValue : static_cast<float>(off);
  }
  return {levels.to(call.output().dtype), bounds};
}

/// The integers of an argument, less their zero point.
template <class T>
Tensor centred_levels(const Call& call, std::string_view name, const Quantization& map) {
  Tensor levels = call.data_as<T>(name);
  writable_array<T>(levels) -= static_cast<T>(map.zero_point);
  return levels;
}

template <class T>
Sum dequantized(const Call& call, const std::string& name, const Quantization& map) {
  if (call.type(name).dtype != DType::Int32) {
    return Sum(centred_levels<T>(call, name, map)).scale(map.scale);
  }
  // An int32 may be rounded before its zero point is taken off.
  const Sum offset(scalar_of(-map.zero_point, kDTypeOf<T>));
  return Sum(call.data_as<T>(name)).add(offset).scale(map.scale);
}

void check_level_dtype(DType dtype) {
  require(dtype == DType::Int8 || dtype == DType::UInt8 || dtype == DType::Int32,
          "a quantized dtype is int8, uint8 or int32, not {}", name_of(dtype));
}

void check_divisor_scale(const Call& call, std::string_view name) {
  require(call->real(name) != 0, "{} must not be zero", name);
}

OutputTypes quantize_shape(const Call& call) {
  const DType dtype = call->dtype("dtype");
  expect_floating(call, "input");
  check_level_dtype(dtype);
  check_divisor_scale(call, "scale");
  for (const std::string_view name : {"quant_min", "quant_max"}) {
    const Tensor limit = Tensor::of<int64_t>({}, {call->integer(name)});
    require(limit.to(dtype).to(DType::Int64) == limit, "{} {} does not fit in {}", name,
            call->integer(name), name_of(dtype));
  }
  return {{dtype, call.shape("input")}};
}

template <class T>
Estimates quantize_code(const Call& call) {
  Quantization map = quantization_of(call, "");
  map.highest = static_cast<double>(call->integer("quant_max"));
  map.lowest = std::min(static_cast<double>(call->integer("quant_min")), map.highest);
  return {quantized<T>(call, {call.data_as<T>("input")}, map)};
}

OutputTypes dequantize_shape(const Call& call) {
  check_level_dtype(call->dtype("dtype"));
  expect_dtype(call, "input", call->dtype("dtype"));
  const DType dtype = call->has("out_dtype") ? call->dtype("out_dtype") : DType::Float32;
  require(is_floating(dtype), "out_dtype must be floating, but is {}", name_of(dtype));
  return {{dtype, call.shape("input")}};
}

OutputTypes quantized_add_shape(const Call& call) {
  check_level_dtype(call.type("input_a").dtype);
  check_level_dtype(call.type("input_b").dtype);
  check_divisor_scale(call, "output_scale");
  return {{DType::Int8, broadcast_shapes(call.shape("input_a"), call.shape("input_b"))}};
}

template <class T>
Estimates quantized_add_code(const Call& call) {
  const auto operand = [&](const std::string& name) {
    return dequantized<T>(call, name, quantization_of(call, name + "_"));
  };
  const Sum sum = operand("input_a").add(operand("input_b").scale(call->real("alpha")));
  return {quantized<T>(call, sum.estimate(call), quantization_of(call, "output_"))};
}

/// A row of `weights` is one filter, as [channel, height, width], and may be padded at its end.
Shape quantized_filter_shape(const Call& call) {
  const IntList& kernel = call->integers("kernel_size");
  require(kernel.size() == 2, "kernel_size must have 2 values, but has {}", kernel.size());
  const Shape& weights = call.shape("weights");
  const int64_t channels = call.shape("x")[1] / std::max<int64_t>(call->integer("groups"), 1);
  Shape shape = {weights[0], channels, kernel[0], kernel[1]};
  check_shape(shape);
  const int64_t filter = channels * kernel[0] * kernel[1];
  require(filter > 0 && filter <= weights[1], "a filter has {} elements, but a row of weights {}",
          filter, weights[1]);
  return shape;
}

OutputTypes quantized_conv_shape(const Call& call) {
  check_level_dtype(call.type("x").dtype);
  check_divisor_scale(call, "output_scale");
  expect_rank(call, "x", 4, 4);
  expect_rank(call, "weights", 2, 2);
  expect_dtype(call, "weights", DType::Int8);
  const Shape filters = quantized_filter_shape(call);
  for (const std::string_view name : {"weight_scales", "bias"}) {
    expect_floating(call, name);
    expect_rank(call, name, 1, 1);
    require(!call->has(name) || call.shape(name)[0] >= filters[0],
            "{} must have an element for each of the {} output channels", name, filters[0]);
  }
  return {{DType::Int8, Convolution(call, call.shape("x"), filters, false).output_shape()}};
}

template <class T>
Estimates quantized_conv_code(const Call& call) {
  const Shape filters = quantized_filter_shape(call);
  const Convolution convolution(call, call.shape("x"), filters, false);
  const auto per_channel = [&](std::string_view name) {
    return convolution.along_channels(narrowed(call.data_as<T>(name), 0, 0, filters[0]));
  };
  const Quantization input = quantization_of(call, "input_");
  const Tensor weights =
      narrowed(call.data_as<T>("weights"), 1, 0, element_count(filters) / filters[0]);
  Sum sum = convolution.sum(centred_levels<T>(call, "x", input), weights.reshaped(filters));
  sum.scale(input.scale).scale(per_channel("weight_scales"));
  if (call->has("bias")) sum.add(Sum(per_channel("bias")));

  Estimate real = sum.estimate(call);
  if (call->text("activation") == "relu") {
    for (T& value : real.value.elements<T>()) value = std::max<T>(value, 0);
  }
  return {quantized<T>(call, real, quantization_of(call, "output_"))};
}

}  // namespace

Ops quantization_ops() {
  const std::string per_tensor =
      "(Tensor input, float scale, int zero_point, int quant_min, int quant_max, ScalarType dtype";
  return {
      define("quantized_decomposed.quantize_per_tensor.default" + per_tensor + ")", quantize_shape,
             []<class T>(T, const Call& call) { return quantize_code<T>(call); }),
      define("quantized_decomposed.dequantize_per_tensor.default" + per_tensor +
                 ", ScalarType? out_dtype=None)",
             dequantize_shape,
             []<class T>(T, const Call& call) -> Estimates {
               return {dequantized<T>(call, "input", quantization_of(call, "")).estimate(call)};
             }),
      define("et_vk.q8ta_add.default(Tensor input_a, Tensor input_b, float input_a_scale, "
             "int input_a_zero_point, float input_b_scale, int input_b_zero_point, "
             "float output_scale, int output_zero_point, float alpha)",
             quantized_add_shape,
             []<class T>(T, const Call& call) { return quantized_add_code<T>(call); }),
      define("et_vk.q8ta_conv2d.default(Tensor x, float input_scale, int input_zero_point, "
             "Tensor weights, Tensor weight_sums, Tensor weight_scales, float output_scale, "
             "int output_zero_point, Tensor? bias, int[] kernel_size, int[] stride, int[] padding, "
             "int[] dilation, int groups, str activation)",
             quantized_conv_shape,
             []<class T>(T, const Call& call) { return quantized_conv_code<T>(call); }),
  };
}

}  // namespace opgauge::reference
