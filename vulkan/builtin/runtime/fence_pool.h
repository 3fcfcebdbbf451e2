// Fences for submissions. One returns here once it has been waited on, so there are never more
// than were in flight at once.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "vulkan/builtin/runtime/device.h"

namespace opgauge::builtin {

class FencePool {
 public:
  explicit FencePool(const Device& device) : device_(device) {}

  /// An unsignalled fence, which the pool goes on owning.
  vk::Fence acquire();

  /// Takes the fence back once it is signalled. Throws DeviceTimeout.
  void wait(vk::Fence fence, std::chrono::milliseconds deadline);

  uint64_t created() const { return fences_.size(); }

 private:
  const Device& device_;
  std::vector<vk::raii::Fence> fences_;
  std::vector<vk::Fence> idle_;
};

}  // namespace opgauge::builtin
