#include "vulkan/builtin/runtime/executable.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace opgauge::builtin {
namespace {

constexpr vk::DeviceSize kUniformStride = round_up(sizeof(Uniforms), MemoryPool::kBufferAlignment);

/// The memory of results that no later step reads, by size.
class SpareMemory {
 public:
  void add(const SharedAllocation& memory) { spare_.emplace(memory->size, memory); }

  SharedAllocation take_or_allocate(const vk::MemoryRequirements& needs, MemoryPool& pool) {
    for (auto each = spare_.lower_bound(needs.size); each != spare_.end(); ++each) {
      if (each->second->offset % needs.alignment == 0) return spare_.extract(each).mapped();
    }
    return pool.allocate(needs);
  }

 private:
  std::multimap<vk::DeviceSize, SharedAllocation> spare_;
};

/// For each step, the results that it is the last to use.
std::vector<std::vector<ValueId>> last_uses(const Plan& plan, std::span<const ValueId> outputs) {
  std::map<ValueId, size_t> last;
  for (size_t step = 0; step < plan.steps().size(); ++step) {
    last[plan.steps()[step].output] = step;
    for (const Operand& input : plan.steps()[step].inputs) {
      if (input && last.contains(*input)) last[*input] = step;
    }
  }
  for (const ValueId output : outputs) last.erase(output);
  std::vector<std::vector<ValueId>> ending(plan.steps().size());
  for (const auto& [id, step] : last) ending[step].push_back(id);
  return ending;
}

}  // namespace

Executable::Executable(Context& context, Plan plan, const Graph& graph, const Executable* previous)
    : context_(context), plan_(std::move(plan)), tensors_(plan_.tensors().size()) {
  context.device.check_limits(plan_);
  place_inputs(graph.input_count, previous);
  place_results(graph.outputs);

  uniforms_ = context.staging.allocate(plan_.steps().size() * kUniformStride);
  for (const Step& step : plan_.steps()) {
    const Variant variant = variant_of(plan_, step);
    const Uniforms uniforms = uniforms_of(plan_, step);
    std::memcpy(uniforms_->mapped + pipelines_.size() * kUniformStride, &uniforms, sizeof uniforms);
    pipelines_.push_back(context.pipelines.get(variant));
  }
}

void Executable::place_inputs(size_t input_count, const Executable* previous) {
  for (size_t id = 0; id < tensors_.size(); ++id) {
    const PlannedTensor& planned = plan_.tensors()[id];
    if (id < input_count && previous && previous->plan_.tensors()[id].type == planned.type) {
      tensors_[id] = previous->tensors_[id];
    } else if (id < input_count || planned.type.count() == 0) {
      // No step writes an empty result, so it is placed here too.
      tensors_[id] =
          std::make_shared<DeviceTensor>(context_.make_tensor({planned.type, planned.layout}));
    }
  }
}

void Executable::place_results(std::span<const ValueId> outputs) {
  const std::vector<std::vector<ValueId>> ending = last_uses(plan_, outputs);
  std::map<const MemoryPool*, SpareMemory> spare;
  for (size_t step = 0; step < ending.size(); ++step) {
    const ValueId result = plan_.steps()[step].output;
    const Storage storage(plan_[result].type, plan_[result].layout);
    MemoryPool& pool = context_.pool_for(storage);
    tensors_[static_cast<size_t>(result)] = std::make_shared<DeviceTensor>(
        context_.device, storage, [&](const vk::MemoryRequirements& needs) {
          return spare[&pool].take_or_allocate(needs, pool);
        });
    for (const ValueId id : ending[step]) {
      spare[&context_.pool_for(tensor(id).storage())].add(tensor(id).memory());
    }
  }
}

vk::DescriptorSet Executable::bind_tensors(size_t step, const Phase& phase) const {
  const vk::DescriptorSet set = context_.queue.descriptor_set(context_.pipelines.set_layout());
  const std::array<Operand, kSlots> slots = slots_of(plan_.steps()[step]);
  std::array<vk::DescriptorBufferInfo, kSlots> buffers;
  std::array<vk::DescriptorImageInfo, kSlots> images;
  std::array<vk::WriteDescriptorSet, kUniformBinding + 1> writes;
  for (uint32_t slot = 0; slot < kSlots; ++slot) {
    // The validation layer takes an unused output as written, so a phase's dispatches share none.
    const Placeholders& unused = context_.placeholders(slot == 0 ? 1 + phase.size() : 0);
    const DeviceTensor& bound = slots[slot] ? tensor(*slots[slot]) : unused.buffer;
    const bool is_texture = bound.storage().is_texture;
    buffers[slot] = (is_texture ? unused.buffer : bound).buffer_descriptor();
    images[slot] = (is_texture ? bound : unused.image).image_descriptor();
    writes[kFirstBufferBinding + slot] =
        vk::WriteDescriptorSet(set, kFirstBufferBinding + slot, 0, 1,
                               vk::DescriptorType::eStorageBuffer, nullptr, &buffers[slot]);
    writes[kFirstImageBinding + slot] = vk::WriteDescriptorSet(
        set, kFirstImageBinding + slot, 0, 1, vk::DescriptorType::eStorageImage, &images[slot]);
  }
  const vk::DescriptorBufferInfo uniforms(
      uniforms_->buffer, uniforms_->offset + step * kUniformStride, sizeof(Uniforms));
  writes[kUniformBinding] = vk::WriteDescriptorSet(
      set, kUniformBinding, 0, 1, vk::DescriptorType::eUniformBuffer, nullptr, &uniforms);
  context_.device.handle().updateDescriptorSets(writes, {});
  return set;
}

void Executable::dispatch(size_t step, vk::DescriptorSet set,
                          const vk::raii::CommandBuffer& commands) const {
  constexpr auto kCompute = vk::PipelineBindPoint::eCompute;
  const vk::PipelineLayout layout = context_.pipelines.layout();
  const std::span<const uint32_t> parameters = plan_.steps()[step].parameters.words();
  commands.bindPipeline(kCompute, pipelines_[step]);
  commands.bindDescriptorSets(kCompute, layout, 0, set, {});
  commands.pushConstants<uint32_t>(layout, vk::ShaderStageFlagBits::eCompute, 0,
                                   {static_cast<uint32_t>(parameters.size()), parameters.data()});

  // Every device takes 65,535 groups on an axis, so more are laid out in rows.
  const int64_t groups = group_count_of(plan_, plan_.steps()[step]);
  const int64_t rows = divide_up(groups, 65'535);
  commands.dispatch(divide_up(groups, rows), rows, 1);
}

Phase& Executable::enqueue(const Allocation& guards) const {
  Phases& phases = context_.queue.phases();
  size_t last = 1;
  for (size_t step = 0; step < plan_.steps().size(); ++step) {
    const DeviceTensor& output = tensor(plan_.steps()[step].output);
    // An output may take over the memory whose guards the step before it copies, so it is poisoned
    // a phase later.
    const size_t first = 3 * step;
    last = first + 2;
    output.poison(phases[first]);
    Phase& dispatches = phases[first + 1];
    dispatches.add([this, step, set = bind_tensors(step, dispatches)](const auto& commands) {
      dispatch(step, set, commands);
    });
    if (!output.storage().is_texture) {
      output.download_guards(phases[last], guards, step * 2 * kGuardBytes);
    }
  }
  return phases[last];
}

void Executable::check_guards(const Allocation& guards) const {
  constexpr int64_t kGuardWords = kGuardBytes / 4;
  for (size_t position = 0; position < plan_.steps().size(); ++position) {
    const Step& step = plan_.steps()[position];
    const DeviceTensor& output = tensor(step.output);
    if (output.storage().is_texture) continue;
    const auto* words =
        reinterpret_cast<const uint32_t*>(guards.mapped) + position * 2 * kGuardWords;
    const auto intact = [poison = output.poison_word()](uint32_t word) { return word == poison; };
    const int64_t stray = std::find_if_not(words, words + 2 * kGuardWords, intact) - words;
    if (stray == 2 * kGuardWords) continue;
    const PlannedTensor& planned = plan_[step.output];
    throw std::runtime_error(fmt::format(
        "stray write: kernel {} wrote into the guard {} the buffer of {} ({}), at byte {} of {}",
        step.kernel, stray < kGuardWords ? "before" : "after", planned.name, describe(planned.type),
        4 * (stray % kGuardWords), kGuardBytes));
  }
}

}  // namespace opgauge::builtin
