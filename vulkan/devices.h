// The machine's Vulkan devices, and which of them a run takes. Every delegate chooses through
// here, so that `--device` means the same for all.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "vulkan/delegate.h"

namespace opgauge {

struct VulkanDevice {
  /// The position in vkEnumeratePhysicalDevices.
  uint32_t index = 0;
  DeviceInfo info;

  /// `discrete GPU`, `integrated GPU`, `virtual GPU`, `CPU` or `other`.
  std::string kind;
  std::string api_version;

  /// Keeps the drivers loaded, so that a back end's own instance need not load them again.
  std::shared_ptr<const void> instance;

  bool is_lavapipe() const { return info.name.starts_with("llvmpipe"); }
};

/// Empty if there is no driver.
std::vector<VulkanDevice> list_vulkan_devices();

/// The device whose index or name `wanted` gives; without one a real GPU, or else lavapipe, or
/// else any. Throws NoDevice.
VulkanDevice choose_vulkan_device(const std::vector<VulkanDevice>& devices,
                                  const std::string& wanted);

}  // namespace opgauge
