// Layer, group, batch and RMS normalisation. Each shifts and scales rows, and they differ in where
// a row's statistics come from.
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <numeric>

#include "cases/error.h"
#include "cases/limits.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/moments.h"
#include "reference/ops/operands.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

/// `1 / sqrt(variance + eps)`. The error is infinite where the sum may or may not be positive.
template <class T>
Inexact<T> inverse_deviation(Inexact<T> variance, T eps, const Precision& precision) {
  const T total = variance.value + eps;
  const T value = 1 / std::sqrt(total);
  if (!std::isfinite(total)) return {value, 0};
  const T rounding = precision.ulps(1) * (std::abs(variance.value) + std::abs(eps));
  const T slack = variance.error + rounding;
  if (total < -slack) return {value, 0};
  // However wrong a computed variance is, it is not negative.
  const T fall = std::min(variance.error, std::abs(variance.value)) + rounding;
  if (fall >= total) return {value, std::numeric_limits<T>::infinity()};
  const double share = std::max(1 / std::sqrt(1 - static_cast<double>(fall / total)) - 1,
                                1 - 1 / std::sqrt(1 + static_cast<double>(slack / total)));
  return {value, value * (static_cast<T>(share) + precision.sqrt() + precision.division())};
}

/// Tensors of one shape, [rows, length].
struct NormOperands {
  Tensor input;
  Tensor weight;
  Tensor bias;
};

struct Normalised {
  Estimate output;
  Estimate mean;
  Estimate rstd;
};

template <class T>
void normalise_row(const NormOperands& operands, int64_t row, Inexact<T> mean, Inexact<T> rstd,
                   const Precision& precision, Estimate& output) {
  const Row<T> x = row_at<T>(operands.input, row);
  const Row<T> weight = row_at<T>(operands.weight, row);
  const Row<T> bias = row_at<T>(operands.bias, row);
  auto value = writable_row_at<T>(output.value, row);
  auto bound = writable_row_at<float>(output.bound, row);
  value = (x - mean.value) * rstd.value * weight + bias;
  if (std::isinf(rstd.error)) {
    bound.setConstant(kAnyValue);
    return;
  }
  // A kernel may fold the statistics into one factor and one offset, which then cancel.
  const T rounding = precision.ulps(2);
  const T shift_error = (mean.error + rounding * std::abs(mean.value)) * (rstd.value + rstd.error);
  const T scale_error = rstd.error + 2 * rounding * rstd.value;
  bound = (weight.abs() * (shift_error + (x - mean.value).abs() * scale_error) +
           rounding * bias.abs() + T{precision.smallest_normal})
              .template cast<float>();
}

/// `moments_of(row)` gives a row's statistics.
template <class T, class MomentsOf>
Normalised normalise(const Call& call, const NormOperands& operands, T eps, MomentsOf moments_of) {
  const auto blank = [](const Shape& shape) {
    return Estimate{Tensor(kDTypeOf<T>, shape), Tensor(DType::Float32, shape)};
  };
  const int64_t rows = operands.input.shape()[0];
  Normalised result{blank(operands.input.shape()), blank({rows}), blank({rows})};
  for (int64_t row = 0; row < rows; ++row) {
    const auto [mean, variance] = moments_of(row);
    const Inexact<T> rstd = inverse_deviation(variance, eps, call.precision());
    normalise_row(operands, row, mean, rstd, call.precision(), result.output);
    // The mean of a row with an infinity is infinite in two passes, and NaN by Welford's method.
    result.mean.value.elements<T>()[row] = mean.value;
    result.mean.bound.elements<float>()[row] = std::isinf(mean.error) ? kAnyValue : mean.error;
    result.rstd.value.elements<T>()[row] = rstd.value;
    result.rstd.bound.elements<float>()[row] = std::isinf(rstd.error) ? kAnyValue : rstd.error;
  }
  return result;
}

Estimate as_norm_output(const Call& call, const Estimate& estimate, size_t output) {
  const Shape& shape = call.output(output).shape;
  return {estimate.value.reshaped(shape), estimate.bound.reshaped(shape)};
}

/// How the input is seen: as `whole`, to which the parameters broadcast from `parameter`, and then
/// as `rows`.
struct NormView {
  Shape whole;
  Shape parameter;
  Shape rows;

  Tensor spread(const Tensor& tensor) const { return broadcast_to(tensor, whole).reshaped(rows); }
};

template <class T>
Tensor norm_parameter(const Call& call, std::string_view name, const NormView& view, T otherwise) {
  return view.spread(call->has(name) ? call.data_as<T>(name).reshaped(view.parameter)
                                     : scalar_of(otherwise, kDTypeOf<T>));
}

template <class T>
NormOperands affine_operands(const Call& call, const NormView& view) {
  return {call.data_as<T>("input").reshaped(view.rows), norm_parameter<T>(call, "weight", view, 1),
          norm_parameter<T>(call, "bias", view, 0)};
}

/// The output, mean and rstd of a norm that takes its statistics from the input.
template <class T>
Estimates standardise(const Call& call, const NormView& view) {
  const NormOperands operands = affine_operands<T>(call, view);
  const Normalised result = normalise<T>(call, operands, call->real("eps"), [&](int64_t row) {
    Moments<T> moments = central_moments<T>(row_at<T>(operands.input, row), call.precision());
    if (view.rows[1] == 0) moments.mean = {};
    return moments;
  });
  return {as_norm_output(call, result.output, 0), as_norm_output(call, result.mean, 1),
          as_norm_output(call, result.rstd, 2)};
}

/// Checks the parameters, and gives their dtype, which the statistics take too: the input's, or
/// float32 beside a float16 input.
DType check_norm_parameters(const Call& call, std::initializer_list<std::string_view> names,
                            const Shape& shape) {
  expect_floating(call, "input");
  const bool any_float32 = std::ranges::any_of(names, [&](std::string_view name) {
    return call->has(name) && call.type(name).dtype == DType::Float32;
  });
  const DType dtype = any_float32 ? DType::Float32 : call.type("input").dtype;
  for (const std::string_view name : names) {
    expect_dtype(call, name, dtype);
    expect_shape(call, name, shape);
  }
  return dtype;
}

/// The rows along the input's last dims, which must be `normalized_shape`.
Rows trailing_rows(const Call& call) {
  const Shape& shape = call.shape("input");
  const IntList& normalized = call->integers("normalized_shape");
  if (normalized.empty() || normalized.size() > shape.size() ||
      !std::equal(normalized.rbegin(), normalized.rend(), shape.rbegin())) {
    reject("normalized_shape {} must be the last sizes, one or more, of the input's shape {}",
           describe(normalized), describe(shape));
  }
  IntList dims(normalized.size());
  std::iota(dims.begin(), dims.end(), -std::ssize(dims));
  return {shape, dims};
}

NormView trailing_view(const Call& call) {
  const Rows rows = trailing_rows(call);
  return {call.shape("input"), call->integers("normalized_shape"), {rows.count(), rows.length()}};
}

OutputTypes layer_norm_shapes(const Call& call) {
  const Shape reduced = trailing_rows(call).reduced_shape(true);
  const DType dtype =
      check_norm_parameters(call, {"weight", "bias"}, call->integers("normalized_shape"));
  return {call.type("input"), {dtype, reduced}, {dtype, reduced}};
}

NormView group_view(const Call& call) {
  const Shape whole = {call->integer("N"), call->integer("C"), call->integer("HxW")};
  const int64_t groups = call->integer("group");
  check_shape(whole);
  check_shape({whole[0], groups});
  require(element_count(whole) == call.type("input").count(),
          "N * C * HxW is {}, but the input has {} elements", element_count(whole),
          call.type("input").count());
  require(groups > 0 && whole[1] % groups == 0, "{} channels do not divide into {} groups",
          whole[1], groups);
  return {whole, {whole[1], 1}, {whole[0] * groups, whole[1] / groups * whole[2]}};
}

OutputTypes group_norm_shapes(const Call& call) {
  const Shape whole = group_view(call).whole;
  const TensorType statistics = {check_norm_parameters(call, {"weight", "bias"}, {whole[1]}),
                                 {whole[0], call->integer("group")}};
  return {call.type("input"), statistics, statistics};
}

OutputTypes batch_norm_shapes(const Call& call) {
  expect_rank(call, "input", 2, kMaxRank);
  const DType dtype = check_norm_parameters(call, {"weight", "bias", "running_mean", "running_var"},
                                            {call.shape("input")[1]});
  // Outside training PyTorch saves no statistics.
  return {call.type("input"), {dtype, {0}}, {dtype, {0}}};
}

template <class T>
Estimates batch_norm_code(const Call& call) {
  const Shape& shape = call.shape("input");
  const int64_t channels = shape[1];
  const int64_t length = element_count(std::span(shape).subspan(2));
  const NormView view = {
      {shape[0], channels, length}, {channels, 1}, {shape[0] * channels, length}};
  const Tensor means = call.data_as<T>("running_mean");
  const Tensor variances = call.data_as<T>("running_var");
  const Normalised result =
      normalise<T>(call, affine_operands<T>(call, view), call->real("eps"), [&](int64_t row) {
        return Moments<T>{{means.elements<T>()[row % channels]},
                          {variances.elements<T>()[row % channels]}};
      });
  return {
      as_norm_output(call, result.output, 0), {Tensor(call.output(1))}, {Tensor(call.output(2))}};
}

template <class T>
Estimates rms_norm_code(const Call& call, std::string_view input, const NormView& view) {
  const NormOperands operands = {call.data_as<T>(input).reshaped(view.rows),
                                 norm_parameter<T>(call, "weight", view, 1),
                                 view.spread(scalar_of(0, kDTypeOf<T>))};
  // PyTorch computes float16 in float32, and takes that type's epsilon for both.
  const double eps = call->has("eps") ? call->real("eps") : std::numeric_limits<float>::epsilon();
  const Normalised result = normalise<T>(call, operands, eps, [&](int64_t row) {
    return moments_about_zero<T>(row_at<T>(operands.input, row), call.precision());
  });
  return {as_norm_output(call, result.output, 0)};
}

OutputTypes rms_norm_shape(const Call& call) {
  trailing_rows(call);
  expect_floating(call, "input");
  expect_shape(call, "weight", call->integers("normalized_shape"));
  return {call.type("input")};
}

OutputTypes last_dim_rms_norm_shape(const Call& call) {
  expect_floating(call, "x");
  expect_broadcast_to(call, "weight", call.shape("x"));
  return {call.type("x")};
}

NormView last_dim_view(const Call& call) {
  const Rows rows(call.shape("x"), {-1});
  return {call.shape("x"), call.shape("weight"), {rows.count(), rows.length()}};
}

}  // namespace

Ops norm_ops() {
  return {
      define(
          "aten.native_layer_norm.default(Tensor input, int[] normalized_shape, Tensor? weight, "
          "Tensor? bias, float eps)",
          layer_norm_shapes,
          []<class T>(T, const Call& call) { return standardise<T>(call, trailing_view(call)); }),
      define("aten.native_group_norm.default(Tensor input, Tensor? weight, Tensor? bias, int N, "
             "int C, int HxW, int group, float eps)",
             group_norm_shapes,
             []<class T>(T, const Call& call) { return standardise<T>(call, group_view(call)); }),
      define("aten._native_batch_norm_legit_no_training.default(Tensor input, Tensor? weight, "
             "Tensor? bias, Tensor running_mean, Tensor running_var, float momentum, float eps)",
             batch_norm_shapes,
             []<class T>(T, const Call& call) { return batch_norm_code<T>(call); }),
      define("aten.rms_norm.default(Tensor input, int[] normalized_shape, Tensor? weight=None, "
             "float? eps=None)",
             rms_norm_shape,
             []<class T>(T, const Call& call) {
               return rms_norm_code<T>(call, "input", trailing_view(call));
             }),
      define("et_vk.rms_norm.default(Tensor x, Tensor weight, float eps)", last_dim_rms_norm_shape,
             []<class T>(T, const Call& call) {
               return rms_norm_code<T>(call, "x", last_dim_view(call));
             }),
  };
}

}  // namespace opgauge::reference
