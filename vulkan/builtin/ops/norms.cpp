// Layer, group, batch and RMS norms. The variance is taken around the mean, in a second pass.
#include <limits>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/rows.h"

namespace opgauge::builtin {
namespace {

struct Norm {
  /// The input under a shape to which the two shapes below broadcast.
  View input;
  Shape statistics_shape;
  Shape affine_shape;
  Operand mean;
  ValueId variance{};
  Operand weight;
  Operand bias;
  double epsilon = 0;
};

/// An absent first vector is `absent_first` throughout, and an absent second one is zero.
ValueId interleave(Plan& plan, Operand first, Operand second, double absent_first,
                   const Shape& shape) {
  return plan.add({.kernel = "pair",
                   .output = plan.scratch(DType::Float32, {element_count(shape), 2}),
                   .inputs = {first, second},
                   .parameters = {absent_first, 0.0}});
}

void normalize(const Call& call, const Norm& norm) {
  if (norm.input.count() == 0) return;
  Plan& plan = call.plan;
  const ValueId statistics = interleave(plan, norm.mean, norm.variance, 0, norm.statistics_shape);
  Operand affine;
  if (norm.weight || norm.bias) {
    affine = interleave(plan, norm.weight, norm.bias, 1, norm.affine_shape);
  }
  plan.add({.kernel = "normalize",
            .output = call.output(),
            .inputs = {norm.input.value, statistics, affine},
            .walk = Walk(norm.input.shape, {View(statistics, norm.statistics_shape),
                                            View(affine.value_or(statistics), norm.affine_shape)}),
            .parameters = {norm.epsilon}});
}

/// Normalises by the statistics of `rows`, and gives those as the second and third output.
void normalize_rows(const Call& call, const Rows& rows, Norm norm) {
  Plan& plan = call.plan;
  // PyTorch gives an empty row the mean 0.
  const ValueId mean =
      reduce(plan, rows, {.formula = "sum", .divisor = std::max<int64_t>(rows.size, 1)});
  norm.mean = mean;
  norm.variance = reduce(plan, rows, {"sum_of_squares", Domain::Real, mean, rows.size},
                         plan.scratch(DType::Float32, plan.shape(call.output(2))));
  norm.weight = call.optional("weight");
  norm.bias = call.optional("bias");
  norm.epsilon = call.node.real("eps");
  normalize(call, norm);
  convert(plan, mean, call.output(1));
  evaluate(plan, {"inverse_deviation", norm.variance, {}, {real_number(norm.epsilon)}},
           call.output(2));
}

/// A norm with a weight for each element of a row.
Norm over_normalized_shape(const Call& call) {
  const View input = call.view("input");
  const int64_t first = input.rank() - std::ssize(call.node.integers("normalized_shape"));
  const int64_t rows = count_between(input.shape, 0, first);
  const int64_t size = count_between(input.shape, first, input.rank());
  return {View(input.value, {rows, size}), {rows, 1}, {size}};
}

/// A norm over the last dim of `x`, with a weight of any shape that broadcasts to `x`.
Norm over_last_dim(const Call& call) {
  const View input = call.view("x");
  Shape statistics_shape = input.shape;
  if (input.rank() > 0) statistics_shape.back() = 1;
  return {input, statistics_shape, call.shape("weight")};
}

void lower_layer_norm(const Call& call) {
  const Norm norm = over_normalized_shape(call);
  normalize_rows(call, {norm.input, {1}}, norm);
}

void lower_group_norm(const Call& call) {
  const int64_t images = call.node.integer("N");
  const int64_t groups = call.node.integer("group");
  const int64_t channels = call.node.integer("C") / groups;
  const View input(call.node.value("input"), {images, groups, channels, call.node.integer("HxW")});
  normalize_rows(call, {input, {2, 3}}, {input, {images, groups, 1, 1}, {groups, channels, 1}});
}

void lower_batch_norm(const Call& call) {
  const View input = call.view("input");
  const Shape per_channel = {input.size(1), 1};
  const int64_t pixels = count_between(input.shape, 2, input.rank());
  normalize(call, {View(input.value, {input.size(0), input.size(1), pixels}), per_channel,
                   per_channel, call.node.value("running_mean"), call.node.value("running_var"),
                   call.optional("weight"), call.optional("bias"), call.node.real("eps")});
}

void normalize_by_rms(const Call& call, Norm norm) {
  const Rows rows(norm.input, {-1});
  norm.variance = reduce(call.plan, rows, {.formula = "sum_of_squares", .divisor = rows.size});
  norm.weight = call.optional("weight");
  norm.epsilon =
      call.node.has("eps") ? call.node.real("eps") : std::numeric_limits<float>::epsilon();
  normalize(call, norm);
}

}  // namespace

Lowerings norm_lowerings() {
  return {
      {"aten.native_layer_norm.default", lower_layer_norm},
      {"aten.native_group_norm.default", lower_group_norm},
      {"aten._native_batch_norm_legit_no_training.default", lower_batch_norm},
      {"aten.rms_norm.default",
       [](const Call& call) { normalize_by_rms(call, over_normalized_shape(call)); }},
      {"et_vk.rms_norm.default",
       [](const Call& call) { normalize_by_rms(call, over_last_dim(call)); }},
  };
}

}  // namespace opgauge::builtin
