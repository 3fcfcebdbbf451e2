// The logical device, and what it can hold and run.
#pragma once

#include <cstdint>
#include <string>

#include "vulkan/builtin/plan.h"
#include "vulkan/builtin/storage.h"
#include "vulkan/instance.h"

namespace opgauge::builtin {

inline constexpr vk::Format kImageFormat = vk::Format::eR32G32B32A32Uint;
inline constexpr vk::ImageUsageFlags kImageUsage = vk::ImageUsageFlagBits::eStorage |
                                                   vk::ImageUsageFlagBits::eTransferSrc |
                                                   vk::ImageUsageFlagBits::eTransferDst;

/// Needs Vulkan 1.1 and no optional feature.
class Device {
 public:
  /// Takes the value of `--device`. Throws NoDevice.
  explicit Device(const std::string& wanted);

  const vk::raii::Device& handle() const { return device_; }
  const DeviceInfo& info() const { return chosen_.info; }
  const vk::PhysicalDeviceLimits& limits() const { return limits_; }
  uint32_t queue_family() const { return queue_family_; }

  /// One of `allowed_types` that has the `required` properties, and if possible the `preferred`.
  uint32_t memory_type(uint32_t allowed_types, vk::MemoryPropertyFlags required,
                       vk::MemoryPropertyFlags preferred) const;

  /// Why the tensor is past the device's limits; empty if it is not.
  std::string obstacle_to(const PlannedTensor& tensor) const;

  /// Throws Unsupported if a tensor or a step is past the device's limits.
  void check_limits(const Plan& plan) const;

  /// Lavapipe compiles a pipeline anew for each pattern of which sides of its images are powers of
  /// two. So there a small image is made with all sides rounded up to one.
  Extent allocated_extent(const Storage& storage) const;

 private:
  VulkanInstance instance_;
  VulkanDevice chosen_;
  vk::PhysicalDeviceLimits limits_;
  vk::PhysicalDeviceMemoryProperties memory_;
  vk::DeviceSize largest_allocation_ = 0;
  uint32_t queue_family_ = 0;
  vk::raii::Device device_ = nullptr;
};

}  // namespace opgauge::builtin
