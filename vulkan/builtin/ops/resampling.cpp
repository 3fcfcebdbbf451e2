// Ops that sample planes between their pixels.
#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/window.h"
#include "vulkan/delegate.h"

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

void upsample(const Call& call, std::string_view formula, Domain domain, bool align_corners) {
  const Pair input = plane_of(call.shape("input"));
  const Pair output = plane_of(call.output_shape());
  call.plan.add({.kernel = "upsample",
                 .formula = formula,
                 .domain = domain,
                 .output = call.output(),
                 .inputs = {call.node.value("input")},
                 .parameters = {Divisor(output.x), Divisor(output.y), input.x, input.y,
                                source_scale(call, 1, align_corners),
                                source_scale(call, 0, align_corners), align_corners ? 0.0 : 0.5}});
}

void lower_nearest(const Call& call) { upsample(call, "nearest", Domain::Bits, false); }

void lower_bilinear(const Call& call) {
  if (!is_floating(call.output_dtype())) {
    throw Unsupported("the built-in delegate interpolates floats only");
  }
  upsample(call, "bilinear", Domain::Real, call.node.flag("align_corners"));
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
