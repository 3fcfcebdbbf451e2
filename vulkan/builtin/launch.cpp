#include "vulkan/builtin/launch.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include <fmt/core.h>

#include "cases/poison.h"
#include "vulkan/builtin/storage.h"
#include "vulkan/delegate.h"

namespace opgauge::builtin {
namespace {

static_assert(sizeof(Uniforms::TensorInfo) == 96 && sizeof(Uniforms::Axis) == 48);

/// Nearly every walk fits in this many axes, and so shares a pipeline with the others.
constexpr size_t kUsualWalkAxes = 4;

Storage storage_of(const PlannedTensor& tensor) { return {tensor.type, tensor.layout}; }

uint32_t storage_flags(const PlannedTensor& tensor) {
  constexpr uint32_t kPresent = 1;
  constexpr uint32_t kTexture = 2;
  constexpr uint32_t kWide = 4;
  return kPresent | (tensor.layout == Layout::Buffer ? 0 : kTexture) |
         (tensor.type.dtype == DType::Int64 ? kWide : 0);
}

uint32_t formula_position(const Kernel& kernel, std::string_view formula) {
  const auto found = std::ranges::find(kernel.formulas, formula);
  if (found == kernel.formulas.end() && !kernel.formulas.empty()) {
    throw std::logic_error(fmt::format("kernel {} has no formula {}", kernel.name, formula));
  }
  return found - kernel.formulas.begin();
}

Uniforms::TensorInfo info_of(const Storage& storage) {
  Uniforms::TensorInfo info{
      static_cast<uint32_t>(storage.dtype),
      static_cast<uint32_t>(std::countr_zero(size_of(storage.dtype))),
      static_cast<uint32_t>(storage.slices_per_batch),
      static_cast<uint32_t>(storage.quad_count),
      {},
      {},
      {{{Divisor(storage.sizes[0])}, {Divisor(storage.sizes[1])}, {Divisor(storage.sizes[2])}}}};
  info.packing[storage.packed_axis] = 2;
  std::ranges::copy(storage.high_plane_offset(), info.high_plane.begin());
  return info;
}

}  // namespace

std::array<Operand, kSlots> slots_of(const Step& step) {
  return {step.output, step.inputs[0], step.inputs[1], step.inputs[2]};
}

Variant variant_of(const Plan& plan, const Step& step) {
  if (step.walk.axes.size() > kMaxWalkAxes) {
    throw Unsupported(fmt::format("kernel {} would walk {} dims, and the limit is {}", step.kernel,
                                  step.walk.axes.size(), kMaxWalkAxes));
  }
  Variant variant{&kernel_named(step.kernel)};
  auto constant = variant.constants.begin();
  for (const Operand& slot : slots_of(step)) *constant++ = slot ? storage_flags(plan[*slot]) : 0;
  *constant++ = formula_position(*variant.kernel, step.formula);
  *constant++ = static_cast<uint32_t>(step.domain);
  *constant++ = step.walk.axes.size() > kUsualWalkAxes ? 1 : 0;
  *constant = step.aligned ? 1 : 0;
  return variant;
}

Uniforms uniforms_of(const Plan& plan, const Step& step) {
  Uniforms uniforms;
  const std::array<Operand, kSlots> slots = slots_of(step);
  for (size_t slot = 0; slot < kSlots; ++slot) {
    uniforms.tensors[slot] = info_of(storage_of(plan[slots[slot].value_or(step.output)]));
  }
  const Storage output = storage_of(plan[step.output]);
  uniforms.output_quads = {
      {{Divisor(output.quads[0])}, {Divisor(output.quads[1])}, {Divisor(output.slices_per_batch)}}};
  uniforms.padding = static_cast<uint32_t>(padding_poison(output.dtype));

  // Positions wrap around in 32 bits, so a negative stride or origin needs no care.
  std::ranges::copy(step.walk.origins, uniforms.origins.begin());
  uniforms.axis_count = step.walk.axes.size();
  auto source = step.walk.axes.rbegin();
  for (Uniforms::Axis& target : uniforms.axes) {
    const WalkAxis axis = source == step.walk.axes.rend() ? WalkAxis{} : *source++;
    target.size.divisor = Divisor(axis.size);
    std::ranges::copy(axis.strides, target.strides.begin());
    target.begin = axis.begin;
    target.end = axis.end;
  }
  return uniforms;
}

int64_t group_count_of(const Plan& plan, const Step& step) {
  return divide_up(step.invocations.value_or(storage_of(plan[step.output]).quad_count), kGroupSize);
}

}  // namespace opgauge::builtin
