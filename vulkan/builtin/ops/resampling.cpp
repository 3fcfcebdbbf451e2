// Ops that sample planes between their pixels.
#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/window.h"

namespace opgauge::builtin {
namespace {

/// Input pixels to an output pixel along the height (0) or the width (1), rounded as in PyTorch.
double source_scale(const Call& call, size_t axis, bool align_corners) {
  const auto input = static_cast<float>(call.shape("input")[2 + axis]);
  const auto output = static_cast<float>(call.output_shape()[2 + axis]);
  if (input == output) return 1;
  if (align_corners) return output > 1 ? (input - 1) / (output - 1) : 0;
  return call.node.has("scale_factors") ? 1 / call.node.reals("scale_factors")[axis]
                                        : input / output;
}

ValueId upsample(const Call& call, std::string_view formula, bool align_corners, ValueId output) {
  const Pair from = plane_of(call.shape("input"));
  const Pair to = plane_of(call.output_shape());
  return call.plan.add(
      {.kernel = "upsample",
       .formula = formula,
       .domain = formula == "nearest" ? Domain::Bits : Domain::Real,
       .output = output,
       .inputs = {call.node.value("input")},
       .parameters = {Divisor(to.x), Divisor(to.y), from.x, from.y,
                      source_scale(call, 1, align_corners), source_scale(call, 0, align_corners),
                      align_corners ? 0.0 : 0.5}});
}

void lower_nearest(const Call& call) { upsample(call, "nearest", false, call.output()); }

void lower_bilinear(const Call& call) {
  Plan& plan = call.plan;
  const bool rounds = !is_floating(call.output_dtype());
  const ValueId reals =
      upsample(call, "bilinear", call.node.flag("align_corners"),
               rounds ? plan.scratch(DType::Float32, call.output_shape()) : call.output());
  if (rounds) convert(plan, evaluate(plan, {"round", reals}), call.output());
}

void lower_grid_sampler(const Call& call) {
  const View input = call.view("input");
  const View grid = call.view("grid");
  const View plane_starts = input.sliced(2, 0, 1).sliced(3, 0, 1);
  const View places = grid.sliced(3, 0, 1).permuted({0, 3, 1, 2});
  call.plan.add(
      {.kernel = "grid_sample",
       .output = call.output(),
       .inputs = {input.value, grid.value},
       .walk = Walk(call.output_shape(), {plane_starts, places}),
       .parameters = {input.size(3), input.size(2), call.node.integer("interpolation_mode"),
                      call.node.integer("padding_mode"), call.node.flag("align_corners")}});
}

}  // namespace

Lowerings resampling_lowerings() {
  return {
      {"aten.upsample_nearest2d.vec", lower_nearest},
      {"aten.upsample_bilinear2d.vec", lower_bilinear},
      {"aten.grid_sampler_2d.default", lower_grid_sampler},
  };
}

}  // namespace opgauge::builtin
