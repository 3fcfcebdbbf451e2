// A plan with its pipelines and its memory, ready to be run any number of times.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "vulkan/builtin/plan.h"
#include "vulkan/builtin/runtime/context.h"

namespace opgauge::builtin {

class Executable {
 public:
  /// An input that has the same type in `previous` stays on the device. Throws Unsupported.
  Executable(Context& context, Plan plan, const Graph& graph, const Executable* previous);

  const Plan& plan() const { return plan_; }
  const DeviceTensor& tensor(ValueId id) const { return *tensors_[static_cast<size_t>(id)]; }

  /// The room that `enqueue` needs for its copies of the guards.
  vk::DeviceSize guard_bytes() const { return plan_.steps().size() * 2 * kGuardBytes; }

  /// Adds every step to the open batch. Inputs may be uploaded in its first phase, and outputs
  /// copied in the one that is returned.
  Phase& enqueue(const Allocation& guards) const;

  /// Throws if a kernel wrote into a guard.
  void check_guards(const Allocation& guards) const;

 private:
  void place_inputs(size_t input_count, const Executable* previous);
  void place_results(std::span<const ValueId> outputs);
  vk::DescriptorSet bind_tensors(size_t step, const Phase& phase) const;
  void dispatch(size_t step, vk::DescriptorSet set, const vk::raii::CommandBuffer& commands) const;

  Context& context_;
  Plan plan_;
  std::vector<std::shared_ptr<const DeviceTensor>> tensors_;
  std::vector<vk::Pipeline> pipelines_;
  SharedAllocation uniforms_;
};

}  // namespace opgauge::builtin
