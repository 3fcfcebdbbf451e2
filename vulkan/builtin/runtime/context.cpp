#include "vulkan/builtin/runtime/context.h"

namespace opgauge::builtin {

std::shared_ptr<Context> Context::open(const DelegateConfig& config,
                                       const KernelReplacements& replacements) {
  return {new Context(config, replacements), [](Context* context) {
            if (context->queue.drain()) delete context;
          }};
}

Context::Context(const DelegateConfig& config, const KernelReplacements& replacements)
    : device(config.device), pipelines(device, replacements), queue(device, config.deadline) {}

const Placeholders& Context::placeholders(size_t number) {
  while (made_placeholders.size() <= number) {
    made_placeholders.push_back({make_tensor({TensorType{}, Layout::Buffer}),
                                 make_tensor({TensorType{}, Layout::WidthPacked})});
    made_placeholders.back().image.poison(queue.phases()[0]);
  }
  return made_placeholders[number];
}

DeviceTensor Context::make_tensor(const Storage& storage) {
  return {device, storage,
          [&](const vk::MemoryRequirements& needs) { return pool_for(storage).allocate(needs); }};
}

}  // namespace opgauge::builtin
