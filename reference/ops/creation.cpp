// Ops that make a tensor from their arguments alone.
#include <cmath>
#include <utility>

#include "cases/error.h"
#include "cases/limits.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/pointwise.h"

namespace opgauge::reference {
namespace {

TensorType created_type(const Call& call, DType otherwise, Shape shape) {
  check_shape(shape);
  return {call->has("dtype") ? call->dtype("dtype") : otherwise, std::move(shape)};
}

TensorType of_size(const Call& call) {
  return created_type(call, DType::Float32, call->integers("size"));
}

TensorType of_size_and_value(const Call& call) {
  return created_type(call, scalar_dtype(call, "fill_value"), call->integers("size"));
}

TensorType like_self(const Call& call) {
  return created_type(call, call.type("self").dtype, call.shape("self"));
}

TensorType of_rank_zero(const Call& call) { return created_type(call, DType::Float32, {}); }

Estimates filled_with(const Call& call, const Tensor& value) {
  return {{broadcast_to(value.to(carrier<float>(call.output().dtype)), call.output().shape)}};
}

Op constant_fill(std::string_view schema, TensorType (*type_rule)(const Call&), int64_t value) {
  return define(
      schema, [=](const Call& call) -> OutputTypes { return {type_rule(call)}; },
      [=](auto, const Call& call) { return filled_with(call, Tensor::of<int64_t>({}, {value})); });
}

Op scalar_fill(std::string_view schema, TensorType (*type_rule)(const Call&), const char* name) {
  return define(
      schema,
      [=](const Call& call) -> OutputTypes {
        const TensorType type = type_rule(call);
        // PyTorch lets a single float16 element overflow to infinity.
        require_scalar_fits(type.count() == 1 ? carrier<float>(type.dtype) : type.dtype, call,
                            name);
        return {type};
      },
      [=](auto, const Call& call) {
        return filled_with(call, scalar_in(carrier<float>(call.output().dtype), call, name));
      });
}

/// In doubles, as PyTorch counts.
double real_range_length(double start, double end, double step) {
  require(std::isfinite(start) && std::isfinite(end), "start and end must be finite");
  require(step > 0 || step < 0, "step must not be {}", step);
  require(step > 0 ? end >= start : end <= start, "a step of {} does not lead from {} to {}", step,
          start, end);
  return std::ceil((end - start) / step);
}

/// Exact even past 2^53.
double whole_range_length(int64_t start, int64_t end, int64_t step) {
  require(step != 0, "step must not be 0 as an integer");
  const int64_t distance = add_sizes(end, multiply_sizes(start, -1));
  require(distance == 0 || (distance > 0) == (step > 0), "a step of {} does not lead from {} to {}",
          step, start, end);
  const int64_t later_steps = (distance - (step > 0 ? 1 : -1)) / step;
  return distance == 0 ? 0 : static_cast<double>(later_steps) + 1;
}

OutputTypes arange_shape(const Call& call) {
  DType natural = DType::Int64;
  for (const char* name : {"start", "end", "step"}) natural = with_scalar(natural, call, name);
  const DType dtype = no_bools(created_type(call, natural, {}).dtype);
  double length = real_range_length(call->real("start"), call->real("end"), call->real("step"));
  if (dtype == DType::Int64) {
    for (const char* name : {"start", "end", "step"}) require_scalar_fits(dtype, call, name);
    length =
        whole_range_length(call->integer("start"), call->integer("end"), call->integer("step"));
  }
  require(length <= kMaxElements, "a length of {} is past the limit of {}", length, kMaxElements);
  return {{dtype, {static_cast<int64_t>(length)}}};
}

/// Of `start + step * i`. In float16, PyTorch rounds the first of each 16 elements, and steps on
/// from there.
auto arange_error(double start, double step, DType dtype) {
  const bool whole = start == std::trunc(start) && step == std::trunc(step);
  return [=](float i, float y, const Precision& p) -> float {
    const double terms = std::abs(start) + std::abs(step) * i;
    const auto exact_in = [&](const Precision& in) { return whole && terms <= in.exact_integers; };
    const bool stored = dtype == DType::Float16 && !exact_in(kFloat16Arithmetic);
    return (exact_in(p) ? 0 : p.ulps(3) * terms) +
           (stored ? kFloat16Arithmetic.unit * (std::abs(y) + 16 * std::abs(step)) : 0);
  };
}

constexpr auto kArange = []<class T>(T, const Call& call) {
  const TensorType& output = call.output();
  Tensor positions(DType::Int64, output.shape);
  writable_array<int64_t>(positions).setLinSpaced(output.count(), 0, output.count() - 1);
  if (!is_floating(output.dtype)) {
    const int64_t start = call->integer("start");
    const int64_t step = call->integer("step");
    return exactly<int64_t>(
        call, [=](int64_t i) { return wrapping_add(start, wrapping_multiply(step, i)); },
        positions);
  }
  const double start = call->real("start");
  const double step = call->real("step");
  return within<T>(
      call, [=](T i) { return static_cast<T>(start) + static_cast<T>(step) * i; },
      arange_error(start, step, output.dtype), positions.to(kDTypeOf<T>));
};

}  // namespace

Ops creation_ops() {
  return {
      constant_fill("aten.zeros.default(int[] size, ScalarType? dtype=None)", of_size, 0),
      constant_fill("aten.ones.default(int[] size, ScalarType? dtype=None)", of_size, 1),
      constant_fill("aten.zeros_like.default(Tensor self, ScalarType? dtype=None)", like_self, 0),
      constant_fill("aten.ones_like.default(Tensor self, ScalarType? dtype=None)", like_self, 1),
      scalar_fill("aten.full.default(int[] size, Scalar fill_value, ScalarType? dtype=None)",
                  of_size_and_value, "fill_value"),
      scalar_fill("aten.full_like.default(Tensor self, Scalar fill_value, ScalarType? dtype=None)",
                  like_self, "fill_value"),
      scalar_fill("aten.scalar_tensor.default(Scalar s, ScalarType? dtype=None)", of_rank_zero,
                  "s"),
      define(
          "aten.arange.start_step(Scalar start, Scalar end, Scalar step=1, ScalarType? dtype=None)",
          arange_shape, kArange),
  };
}

}  // namespace opgauge::reference
