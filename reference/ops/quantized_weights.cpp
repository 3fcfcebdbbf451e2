// The ops that take real activations and weights of 8 or 4 bits.
//
// As in ExecuTorch's Python definitions, no result depends on `weight_sums`: it only spares a
// kernel the work of adding up the weights.
#include <algorithm>
#include <cmath>
#include <vector>

#include "cases/error.h"
#include "cases/limits.h"
#include "reference/ops/arrays.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"
#include "reference/ops/products.h"
#include "reference/ops/quantization.h"

namespace opgauge::reference {
namespace {

/// Weights are [outputs, inputs] or, with two to a byte, [outputs, inputs / 2].
int64_t check_weight_matrix(const Call& call, std::string_view name, DType dtype) {
  expect_dtype(call, name, dtype);
  expect_rank(call, name, 2, 2);
  return call.shape(name)[0];
}

OutputTypes projection_type(const Call& call, std::string_view input, int64_t inputs,
                            int64_t outputs) {
  expect_floating(call, input);
  expect_rank(call, input, 1, kMaxRank);
  return {{call.type(input).dtype, projected_shape(call.shape(input), inputs, outputs)}};
}

void check_scales_and_bias(const Call& call, const Shape& scales, const Shape& output) {
  expect_floating(call, "weight_scales");
  expect_shape(call, "weight_scales", scales);
  expect_floating(call, "bias");
  expect_broadcast_to(call, "bias", output);
}

OutputTypes int8_mm_shape(const Call& call) {
  const int64_t outputs = check_weight_matrix(call, "mat2", DType::Int8);
  expect_rank(call, "self", 2, 2);
  expect_dtype(call, "scales", call.type("self").dtype);
  expect_shape(call, "scales", {outputs});
  return projection_type(call, "self", call.shape("mat2")[1], outputs);
}

template <class T>
Estimates int8_mm_code(const Call& call) {
  const Tensor weights = permuted(call.data("mat2"), {1, 0}).to(kDTypeOf<T>);
  return {product_sum(call.data_as<T>("self"), weights)
              .scale(call.data_as<T>("scales"))
              .estimate(call)};
}

/// The elements of `left` times those of `right`, which broadcasts to it.
template <class T>
Tensor scaled_levels(const Tensor& left, const Tensor& right) {
  const Tensor factors = broadcast_to(right, left.shape());
  Tensor product(left.type());
  writable_array<T>(product) = array_of<T>(left) * array_of<T>(factors);
  return product;
}

/// `levels` times `scales` are the weights, in the order [inputs, outputs].
struct ScaledWeights {
  Tensor levels;
  Tensor scales;
};

/// The Python definitions multiply the input as it is, but a kernel first quantizes it, with one
/// map for each row or for all. This allows for exactly what that changes.
template <class T>
void allow_input_quantization(const Tensor& input, const std::vector<Quantization>& maps,
                              Tensor weights, Estimate& estimate) {
  Tensor changes(input.type());
  for (int64_t i = 0; i < input.count(); ++i) {
    const Quantization& map = maps[maps.size() == 1 ? 0 : i / input.shape().back()];
    const double x = input.elements<T>()[i];
    const double restored = (map.level(x / map.scale) - map.zero_point) * map.scale;
    changes.elements<T>()[i] = static_cast<T>(std::abs(restored - x));
  }
  if ((array_of<T>(changes) == 0).all()) return;

  writable_array<T>(weights) = array_of<T>(weights).abs();
  const Tensor errors = matrix_product(changes, weights);
  for (int64_t i = 0; i < errors.count(); ++i) {
    float& bound = estimate.bound.elements<float>()[i];
    const auto error = static_cast<float>(errors.elements<T>()[i]);
    bound = bound == kAnyValue || !std::isfinite(error) ? kAnyValue : bound + error;
  }
  estimate.spread = 1;
}

/// `maps` is empty if the input is not quantized.
template <class T>
Estimates project(const Call& call, std::string_view name, const ScaledWeights& scaled,
                  const std::vector<Quantization>& maps) {
  const Tensor input = call.data_as<T>(name);
  const int64_t inputs = input.shape().back();
  const Tensor weights =
      scaled_levels<T>(scaled.levels, scaled.scales).reshaped({inputs, call.output().shape.back()});
  Sum sum = product_sum(input, weights);
  sum.allow_ulps(1);
  if (call->has("bias")) sum.add(Sum(call.data_as<T>("bias")));
  // Quantizing divides by the scale, and restoring multiplies by it.
  if (!maps.empty()) sum.allow_ulps(4);
  if (!std::ranges::all_of(maps, is_power_of_two, &Quantization::scale)) sum.inexact();
  Estimate estimate = sum.estimate(call);
  if (!maps.empty()) allow_input_quantization<T>(input, maps, weights, estimate);
  return {estimate};
}

OutputTypes int8_linear_shape(const Call& call) {
  const int64_t outputs = check_weight_matrix(call, "weights", DType::Int8);
  OutputTypes types = projection_type(call, "x", call.shape("weights")[1], outputs);
  check_scales_and_bias(call, {outputs}, types[0].shape);
  return types;
}

template <class T>
Estimates int8_linear_code(const Call& call) {
  const ScaledWeights weights = {permuted(call.data("weights"), {1, 0}).to(kDTypeOf<T>),
                                 call.data_as<T>("weight_scales")};
  return project<T>(call, "x", weights, {quantization_of(call, "input_")});
}

/// The two numbers in each byte of a matrix, from -8 to 7.
Tensor unpack_nibbles(const Tensor& packed, bool low_first) {
  Tensor levels(DType::Int8, {packed.shape()[0], 2 * packed.shape()[1]});
  int8_t* level = levels.elements<int8_t>().data();
  for (const uint8_t byte : packed.elements<uint8_t>()) {
    const int low = byte % 16;
    const int high = byte / 16;
    *level++ = static_cast<int8_t>((low_first ? low : high) - 8);
    *level++ = static_cast<int8_t>((low_first ? high : low) - 8);
  }
  return levels;
}

int64_t weight_groups(const Call& call, int64_t length) {
  const int64_t size = call->integer("group_size");
  require(size > 0 && length % size == 0, "group_size {} does not divide a row of {} weights", size,
          length);
  return length / size;
}

OutputTypes int4_linear_shape(const Call& call, std::string_view input) {
  const int64_t outputs = check_weight_matrix(call, "weights", DType::UInt8);
  expect_rank(call, input, 1, kMaxRank);
  // A row of weights may be padded at its end.
  const int64_t inputs = std::min(call.shape(input).back(), 2 * call.shape("weights")[1]);
  OutputTypes types = projection_type(call, input, inputs, outputs);
  check_scales_and_bias(call, {weight_groups(call, inputs), outputs}, types[0].shape);
  return types;
}

template <class T>
ScaledWeights int4_weights(const Call& call) {
  const Shape& scales = call.shape("weight_scales");
  const int64_t size = scales[0] == 0 ? 0 : call->integer("group_size");
  const Tensor rows = narrowed(unpack_nibbles(call.data("weights"), true), 1, 0, scales[0] * size);
  return {permuted(rows, {1, 0}).to(kDTypeOf<T>).reshaped({scales[0], size, scales[1]}),
          call.data_as<T>("weight_scales").reshaped({scales[0], 1, scales[1]})};
}

OutputTypes dynamic_linear_shape(const Call& call) {
  OutputTypes types = int4_linear_shape(call, "input");
  const Shape& input = call.shape("input");
  const int64_t rows = element_count(std::span(input).first(input.size() - 1));
  const int64_t scales = call.type("input_scales").count();
  expect_floating(call, "input_scales");
  require(scales == 1 || scales >= rows, "input has {} rows, but input_scales {} elements", rows,
          scales);
  require(call.type("input_zp").count() == scales,
          "input_zp must have as many elements as input_scales");
  return types;
}

template <class T>
Estimates dynamic_linear_code(const Call& call) {
  const Tensor scales = call.data("input_scales");
  const Tensor zero_points = call.data("input_zp");
  std::vector<Quantization> maps(scales.count());
  for (int64_t i = 0; i < scales.count(); ++i) {
    maps[i] = {scales.number_at(i), zero_points.number_at(i)};
  }
  return project<T>(call, "input", int4_weights<T>(call), maps);
}

void check_embedded_rows(const Call& call, int64_t rows) {
  const DType dtype = call.type("indices").dtype;
  if (dtype != DType::Int32) expect_dtype(call, "indices", DType::Int64);
  const Tensor indices = call.data("indices");
  if (!indices) return;
  const Tensor wide = indices.to(DType::Int64);
  for (const int64_t index : wide.elements<int64_t>()) {
    require(index >= 0 && index < rows, "index {} is out of range for {} rows", index, rows);
  }
}

OutputTypes int4_embedding_shape(const Call& call) {
  const int64_t rows = check_weight_matrix(call, "weight", DType::UInt8);
  const int64_t length = 2 * call.shape("weight")[1];
  const int64_t groups = weight_groups(call, length);
  expect_floating(call, "weight_scales");
  if (groups != 1 || call.type("weight_scales").count() != 1) {
    expect_shape(call, "weight_scales", {rows, groups});
  }
  expect_rank(call, "weight_scales", 0, 2);
  check_embedded_rows(call, rows);
  Shape shape = call.shape("indices");
  shape.push_back(length);
  return {{DType::Float32, shape}};
}

Tensor rows_named_by(const Tensor& matrix, const Tensor& indices) {
  Tensor rows(matrix.dtype(), {indices.count(), matrix.shape()[1]});
  const size_t row_bytes = matrix.shape()[1] * size_of(matrix.dtype());
  auto to = rows.bytes().begin();
  for (const int64_t index : indices.elements<int64_t>()) {
    to = std::ranges::copy(matrix.bytes().subspan(index * row_bytes, row_bytes), to).out;
  }
  return rows;
}

template <class T>
Estimates int4_embedding_code(const Call& call) {
  if (call.output().count() == 0) return {{Tensor(call.output())}};
  const Tensor indices = call.data_as<int64_t>("indices");
  const Tensor levels =
      unpack_nibbles(rows_named_by(call.data("weight"), indices), call->flag("is_linear_weight"));
  const int64_t groups = weight_groups(call, levels.shape()[1]);
  const Tensor scales = rows_named_by(
      broadcast_to(call.data_as<T>("weight_scales"), {call.shape("weight")[0], groups}), indices);
  Sum sum(levels.to(kDTypeOf<T>).reshaped({scales.count(), call->integer("group_size")}));
  return {sum.scale(scales.reshaped({scales.count(), 1})).estimate(call)};
}

}  // namespace

Ops quantized_weight_ops() {
  return {
      define("aten._weight_int8pack_mm.default(Tensor self, Tensor mat2, Tensor scales)",
             int8_mm_shape, []<class T>(T, const Call& call) { return int8_mm_code<T>(call); }),
      define("et_vk.linear_q8ta_q8csw.default(Tensor x, float input_scale, int input_zero_point, "
             "Tensor weights, Tensor weight_sums, Tensor weight_scales, Tensor? bias=None)",
             int8_linear_shape,
             []<class T>(T, const Call& call) { return int8_linear_code<T>(call); }),
      define(
          "et_vk.linear_q4gsw.default(Tensor self, Tensor weights, Tensor weight_scales, "
          "int group_size, Tensor? bias=None)",
          [](const Call& call) { return int4_linear_shape(call, "self"); },
          []<class T>(T, const Call& call) {
            return project<T>(call, "self", int4_weights<T>(call), {});
          }),
      define("et_vk.linear_dq8ca_q4gsw.default(Tensor input, Tensor input_scales, Tensor input_zp, "
             "Tensor weights, Tensor weight_sums, Tensor weight_scales, int group_size, "
             "Tensor? bias=None)",
             dynamic_linear_shape,
             []<class T>(T, const Call& call) { return dynamic_linear_code<T>(call); }),
      define("et_vk.embedding_q4gsw.default(Tensor weight, Tensor weight_scales, int group_size, "
             "Tensor indices, bool is_linear_weight=False)",
             int4_embedding_shape,
             []<class T>(T, const Call& call) { return int4_embedding_code<T>(call); }),
  };
}

}  // namespace opgauge::reference
