#include "vulkan/builtin/runtime/context.h"

namespace opgauge::builtin {

std::shared_ptr<Context> Context::open(const DelegateConfig& config,
                                       const KernelReplacements& replacements) {
  return {new Context(config, replacements), [](Context* context) {
            if (context->queue.drain()) delete context;
          }};
}

Context::Context(const DelegateConfig& config, const KernelReplacements& replacements)
    : device(config.device),
      pipelines(device, replacements),
      unused_buffer(make_tensor({TensorType{}, Layout::Buffer})),
      unused_image(make_tensor({TensorType{}, Layout::WidthPacked})),
      queue(device, config.deadline) {
  unused_image.poison(queue.phases()[0]);
}

DeviceTensor Context::make_tensor(const Storage& storage) {
  return {device, storage,
          [&](const vk::MemoryRequirements& needs) { return pool_for(storage).allocate(needs); }};
}

}  // namespace opgauge::builtin
