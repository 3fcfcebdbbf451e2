// Ops on quantized values. As in their Python definitions, they dequantize, compute in float32, and
// quantize again if the output is quantized.
#include <string>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/convolution.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/products.h"
#include "vulkan/builtin/ops/window.h"

namespace opgauge::builtin {
namespace {

/// The formula for the tensor `name` under the arguments PREFIXscale and PREFIXzero_point.
Formula dequantization(const Call& call, std::string_view name, const std::string& prefix) {
  return {"dequantize",
          call.node.value(name),
          {},
          {real_number(call.node.real(prefix + "zero_point")),
           real_number(call.node.real(prefix + "scale"))}};
}

void quantize(const Call& call, ValueId reals, const std::string& prefix, int64_t low = INT8_MIN,
              int64_t high = INT8_MAX) {
  call.plan.add({.kernel = "quantize",
                 .output = call.output(),
                 .inputs = {reals},
                 .parameters = {1 / call.node.real(prefix + "scale"),
                                call.node.real(prefix + "zero_point"), low, high}});
}

void lower_quantize(const Call& call) {
  quantize(call, call.node.value("input"), "", call.node.integer("quant_min"),
           call.node.integer("quant_max"));
}

void lower_dequantize(const Call& call) {
  evaluate(call.plan, dequantization(call, "input", ""), call.output());
}

void lower_quantized_add(const Call& call) {
  const ValueId first = evaluate(call.plan, dequantization(call, "input_a", "input_a_"));
  const ValueId second = evaluate(call.plan, dequantization(call, "input_b", "input_b_"));
  const ValueId sum =
      evaluate(call.plan, {"add", first, second, {real_number(call.node.real("alpha"))}},
               call.plan.scratch(DType::Float32, call.output_shape()));
  quantize(call, sum, "output_");
}

void lower_quantized_convolution(const Call& call) {
  Plan& plan = call.plan;
  const Pair kernel = pair_of(call.node.integers("kernel_size"));
  const int64_t outputs = call.output_shape()[1];
  const int64_t inputs = call.shape("x")[1] / call.node.integer("groups");

  // The weights' rows and the scales may be padded.
  const View levels = call.view("weights").sliced(1, 0, inputs * kernel.area());
  const ValueId scales = copy(plan, call.view("weight_scales").sliced(0, 0, outputs),
                              plan.scratch(DType::Float32, {outputs, 1}));
  const ValueId weights = evaluate(
      plan, {"mul", copy(plan, levels, plan.scratch(DType::Float32, levels.shape)), scales});

  const Convolution convolution{evaluate(plan, dequantization(call, "x", "input_")),
                                View(weights, {outputs, inputs, kernel.y, kernel.x}),
                                call.optional("bias")};
  ValueId sums = convolve(call, convolution, plan.scratch(DType::Float32, call.output_shape()));
  if (call.node.text("activation") == "relu") sums = evaluate(plan, {"relu", sums});
  quantize(call, sums, "output_");
}

/// input @ weights^T in float32, before each column is scaled.
ValueId unscaled_product(const Call& call, std::string_view input, std::string_view weights) {
  return linear(call.plan, call.node.value(input), call.node.value(weights), {},
                call.plan.scratch(DType::Float32, call.output_shape()));
}

void lower_int8_product(const Call& call) {
  evaluate(call.plan, {"mul", unscaled_product(call, "self", "mat2"), call.node.value("scales")},
           call.output());
}

void lower_int8_linear(const Call& call) {
  const Formula scaling{"mul", unscaled_product(call, "x", "weights"),
                        call.node.value("weight_scales")};
  const Operand bias = call.optional("bias");
  evaluate(call.plan,
           bias ? Formula{"add", evaluate(call.plan, scaling), bias, {real_number(1)}} : scaling,
           call.output());
}

/// `scales` is [rows, groups]. The output's last dim says how many columns are wanted.
ValueId dequantize_nibbles(const Call& call, const View& packed, const View& scales,
                           bool low_nibble_first, Operand indices, ValueId output) {
  return call.plan.add(
      {.kernel = "dequantize_nibbles",
       .output = output,
       .inputs = {packed.value, scales.value, indices},
       .parameters = {Divisor(call.plan.shape(output).back()),
                      Divisor(call.node.integer("group_size")), packed.size(0), packed.size(1),
                      scales.strides[0], scales.strides[1], low_nibble_first}});
}

Lowering nibble_linear(std::string_view input) {
  return [input](const Call& call) {
    const View packed = call.view("weights");
    const ValueId weights = dequantize_nibbles(
        call, packed, call.view("weight_scales").transposed(0, 1), true, {},
        call.plan.scratch(DType::Float32, {packed.size(0), call.shape(input).back()}));
    linear(call.plan, call.node.value(input), weights, call.optional("bias"), call.output());
  };
}

void lower_nibble_embedding(const Call& call) {
  const View packed = call.view("weight");
  const View scales = call.view("weight_scales");
  const int64_t groups = scales.rank() > 1 ? scales.size(1) : 1;
  dequantize_nibbles(call, packed, scales.broadcast_to({packed.size(0), groups}),
                     call.node.flag("is_linear_weight"), call.node.value("indices"), call.output());
}

}  // namespace

Lowerings quantized_lowerings() {
  return {
      {"quantized_decomposed.quantize_per_tensor.default", lower_quantize},
      {"quantized_decomposed.dequantize_per_tensor.default", lower_dequantize},
      {"aten._weight_int8pack_mm.default", lower_int8_product},
      {"et_vk.linear_q8ta_q8csw.default", lower_int8_linear},
      {"et_vk.linear_q4gsw.default", nibble_linear("self")},
      {"et_vk.linear_dq8ca_q4gsw.default", nibble_linear("input")},
      {"et_vk.embedding_q4gsw.default", lower_nibble_embedding},
      {"et_vk.q8ta_add.default", lower_quantized_add},
      {"et_vk.q8ta_conv2d.default", lower_quantized_convolution},
  };
}

}  // namespace opgauge::builtin
