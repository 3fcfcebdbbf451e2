// Max and average pooling.
#include <utility>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/window.h"

namespace opgauge::builtin {
namespace {

Window pooling_window(const Call& call) {
  const IntList& kernel = call.node.integers("kernel_size");
  const IntList& stride = call.node.integers("stride");
  return {plane_of(call.shape("self")), plane_of(call.output_shape()), pair_of(kernel),
          pair_of(stride.empty() ? kernel : stride), pair_of(call.node.integers("padding"))};
}

Step pooling_step(const Call& call, std::string_view kernel, const Window& window) {
  return {.kernel = kernel,
          .domain = domain_of(call.output_dtype()),
          .output = call.output(),
          .inputs = {call.node.value("self")},
          .parameters = window.parameters(),
          .iterations = 4 * (window.kernel.area() + 2 * window.kernel.y)};
}

void lower_max_pool(const Call& call) {
  Window window = pooling_window(call);
  window.dilation = pair_of(call.node.integers("dilation"));
  for (const ValueId output : call.node.outputs) {
    Step step = pooling_step(call, "max_pool", window);
    step.formula = output == call.output() ? "values" : "indices";
    step.output = output;
    call.plan.add(std::move(step));
  }
}

void lower_average_pool(const Call& call) {
  Step step = pooling_step(call, "average_pool", pooling_window(call));
  step.parameters.append(
      {call.node.flag("count_include_pad"),
       call.node.has("divisor_override") ? call.node.integer("divisor_override") : 0});
  call.plan.add(std::move(step));
}

}  // namespace

Lowerings pooling_lowerings() {
  return {
      {"aten.max_pool2d.default", lower_max_pool},
      {"aten.max_pool2d_with_indices.default", lower_max_pool},
      {"aten.avg_pool2d.default", lower_average_pool},
  };
}

}  // namespace opgauge::builtin
