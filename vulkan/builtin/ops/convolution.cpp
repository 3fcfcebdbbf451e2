#include "vulkan/builtin/ops/convolution.h"

#include <utility>

#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/tiles.h"
#include "vulkan/builtin/ops/window.h"
#include "vulkan/delegate.h"

namespace opgauge::builtin {
namespace {

struct Geometry {
  Window window;
  int64_t images;
  int64_t groups;

  /// Channels in one group.
  int64_t inputs;
  int64_t outputs;
};

/// A convolution in one dim has a single row.
Geometry geometry_of(const Call& call, const Convolution& convolution, const Shape& output) {
  const Shape input = call.plan.shape(convolution.input);
  const auto spatial = [&](const IntList& values, int64_t missing) {
    return Pair{input.size() == 3 ? missing : values.rbegin()[values.size() > 1 ? 1 : 0],
                values.back()};
  };
  const int64_t groups = call.node.integer("groups");
  return {{spatial(input, 1), spatial(output, 1), spatial(convolution.weight.shape, 1),
           spatial(call.node.integers("stride"), 1), spatial(call.node.integers("padding"), 0),
           spatial(call.node.integers("dilation"), 1)},
          input[0],
          groups,
          input[1] / groups,
          output[1] / groups};
}

ValueId convolve_large(Plan& plan, const Convolution& convolution, const Geometry& geometry,
                       ValueId output) {
  const auto& [window, images, groups, inputs, outputs] = geometry;
  const View input(convolution.input, {images, groups, inputs, window.input.area()});
  const View weights(convolution.weight.value, {groups, outputs, inputs, window.kernel.area()});
  const View sums = multiply_in_tiles(plan, input.permuted({1, 0, 3, 2}),
                                      weights.permuted({0, 3, 2, 1}), groups, window);
  std::optional<View> bias;
  if (convolution.bias) bias = View(*convolution.bias, {groups, outputs, 1});
  return finish_tiles(plan, sums.split(1, window.output.area()).permuted({1, 0, 3, 2}), bias,
                      {real_number(1), real_number(1)}, output);
}

void lower_convolution(const Call& call) {
  if (call.shape("input").size() > 4) {
    throw Unsupported("the built-in delegate convolves in one or two dims, not in three");
  }
  convolve(call,
           {call.node.value("input"), call.view("weight"), call.optional("bias"),
            call.node.flag("transposed")},
           call.output());
}

}  // namespace

ValueId convolve(const Call& call, const Convolution& convolution, ValueId output) {
  Plan& plan = call.plan;
  const Geometry geometry = geometry_of(call, convolution, plan.shape(output));
  const auto& [window, images, groups, inputs, outputs] = geometry;
  const int64_t taps = window.kernel.area();
  const Domain domain = domain_of(plan.dtype(output));
  if (domain == Domain::Real && !convolution.transposed && plan.count(convolution.input) > 0 &&
      is_worth_tiling(groups, images * window.output.area(), inputs * taps, outputs)) {
    return convolve_large(plan, convolution, geometry, output);
  }

  Step step{.kernel = "convolution",
            .formula = convolution.transposed ? "transposed" : "forward",
            .domain = domain,
            .output = output,
            .inputs = {convolution.input, convolution.weight.value, convolution.bias},
            .parameters = window.parameters(),
            .iterations = 4 * taps * (inputs + 2)};
  // A transposed weight is [group, input, output, tap], and any other [group, output, input, tap].
  step.parameters.append({Divisor(outputs), Divisor(groups), inputs, inputs * outputs * taps,
                          convolution.transposed ? taps : inputs * taps,
                          convolution.transposed ? outputs * taps : taps});
  return plan.add(std::move(step));
}

Lowerings convolution_lowerings() { return {{"aten.convolution.default", lower_convolution}}; }

}  // namespace opgauge::builtin
