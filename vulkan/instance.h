// The Vulkan instance that devices.cpp and the built-in delegate's runtime start from.
#pragma once

#include <vector>

#include <vulkan/vulkan_raii.hpp>

#include "vulkan/devices.h"

namespace opgauge {

/// The loader is opened here and not linked, so commands that need no device run without it.
class VulkanInstance {
 public:
  /// Throws NoDevice if there is no loader or no driver.
  VulkanInstance();

  std::vector<VulkanDevice> devices() const;
  const vk::raii::PhysicalDevice& physical(const VulkanDevice& device) const {
    return physical_[device.index];
  }

 private:
  vk::raii::Context context_;
  vk::raii::Instance instance_ = nullptr;
  std::vector<vk::raii::PhysicalDevice> physical_;
};

}  // namespace opgauge
