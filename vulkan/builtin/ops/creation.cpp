// Ops that make a tensor from scalars.
#include <utility>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"

namespace opgauge::builtin {
namespace {

void fill_output(const Call& call, const ArgumentValue& scalar) {
  call.plan.add({.kernel = "fill",
                 .domain = Domain::Bits,
                 .output = call.output(),
                 .parameters = {element_bits(call.output_dtype(), scalar)}});
}

Lowering filled_with(int64_t value) {
  return [value](const Call& call) { fill_output(call, value); };
}

Lowering filled_from(std::string_view name) {
  return [name](const Call& call) { fill_output(call, call.node.argument(name)); };
}

void lower_arange(const Call& call) {
  Step step{.kernel = "arange", .domain = domain_of(call.output_dtype()), .output = call.output()};
  for (const std::string_view name : {"start", "step"}) {
    const double exact = call.node.real(name);
    step.parameters.append({number_in(step.domain, call.node.argument(name)),
                            real_number(exact - static_cast<float>(exact))});
  }
  call.plan.add(std::move(step));
}

}  // namespace

Lowerings creation_lowerings() {
  return {
      {"aten.arange.start_step", lower_arange},
      {"aten.full.default", filled_from("fill_value")},
      {"aten.full_like.default", filled_from("fill_value")},
      {"aten.scalar_tensor.default", filled_from("s")},
      {"aten.zeros.default", filled_with(0)},
      {"aten.zeros_like.default", filled_with(0)},
      {"aten.ones.default", filled_with(1)},
      {"aten.ones_like.default", filled_with(1)},
  };
}

}  // namespace opgauge::builtin
