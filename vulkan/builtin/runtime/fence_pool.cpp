#include "vulkan/builtin/runtime/fence_pool.h"

#include <fmt/core.h>

namespace opgauge::builtin {

vk::Fence FencePool::acquire() {
  if (idle_.empty()) return *fences_.emplace_back(device_.handle(), vk::FenceCreateInfo());
  const vk::Fence fence = idle_.back();
  idle_.pop_back();
  return fence;
}

void FencePool::wait(vk::Fence fence, std::chrono::milliseconds deadline) {
  const auto nanoseconds = std::chrono::nanoseconds(deadline).count();
  if (device_.handle().waitForFences(fence, VK_TRUE, nanoseconds) == vk::Result::eTimeout) {
    throw DeviceTimeout(fmt::format("the device did not finish within {} ms", deadline.count()));
  }
  device_.handle().resetFences(fence);
  idle_.push_back(fence);
}

}  // namespace opgauge::builtin
