#include "vulkan/builtin/runtime/device.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

namespace opgauge::builtin {
namespace {

/// Lavapipe silently leaves every loop once an invocation has made 65,535 iterations in all.
constexpr int64_t kLavapipeIterations = 65'000;

/// Rounding takes up to eight times the memory, so larger images stay as they are.
constexpr int64_t kMostRoundedTexels = 1 << 18;

uint32_t compute_family(const vk::raii::PhysicalDevice& physical, const std::string& name) {
  const std::vector<vk::QueueFamilyProperties> families = physical.getQueueFamilyProperties();
  for (uint32_t family = 0; family < families.size(); ++family) {
    if (families[family].queueFlags & vk::QueueFlagBits::eCompute) return family;
  }
  throw NoDevice(fmt::format("{} has no compute queue", name));
}

}  // namespace

Device::Device(const std::string& wanted)
    : chosen_(choose_vulkan_device(instance_.devices(), wanted)) {
  const vk::raii::PhysicalDevice& physical = instance_.physical(chosen_);
  if (physical.getProperties().apiVersion < VK_API_VERSION_1_1) {
    throw NoDevice(fmt::format("{} has Vulkan {}, not 1.1", info().name, chosen_.api_version));
  }
  const auto properties = physical.getProperties2<vk::PhysicalDeviceProperties2,
                                                  vk::PhysicalDeviceMaintenance3Properties>();
  limits_ = properties.get<vk::PhysicalDeviceProperties2>().properties.limits;
  largest_allocation_ =
      properties.get<vk::PhysicalDeviceMaintenance3Properties>().maxMemoryAllocationSize;
  memory_ = physical.getMemoryProperties();
  queue_family_ = compute_family(physical, info().name);

  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queue_family_, 1, &priority);
  try {
    device_ = vk::raii::Device(physical, vk::DeviceCreateInfo({}, queue));
  } catch (const vk::SystemError& error) {
    throw NoDevice(fmt::format("{} cannot be opened: {}", info().name, error.what()));
  }
}

uint32_t Device::memory_type(uint32_t allowed_types, vk::MemoryPropertyFlags required,
                             vk::MemoryPropertyFlags preferred) const {
  for (const vk::MemoryPropertyFlags wanted : {required | preferred, required}) {
    for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
      const bool allowed = ((allowed_types >> type) & 1) != 0;
      if (allowed && (memory_.memoryTypes[type].propertyFlags & wanted) == wanted) return type;
    }
  }
  throw NoDevice(fmt::format("{} lacks a kind of memory that Vulkan requires", info().name));
}

Extent Device::allocated_extent(const Storage& storage) const {
  Extent rounded = storage.image_extent();
  for (int64_t& side : rounded) side = std::bit_ceil<uint64_t>(side);
  const bool is_small = rounded[0] * rounded[1] * rounded[2] <= kMostRoundedTexels;
  return chosen_.is_lavapipe() && is_small ? rounded : storage.image_extent();
}

std::string Device::obstacle_to(const PlannedTensor& tensor) const {
  const Storage storage(tensor.type, tensor.layout);
  const Extent extent = storage.image_extent();
  if (storage.is_texture && std::ranges::max(extent) > limits_.maxImageDimension3D) {
    return fmt::format("needs a texture of {} x {} x {} texels, and maxImageDimension3D is {}",
                       extent[0], extent[1], extent[2], limits_.maxImageDimension3D);
  }
  const auto bytes = static_cast<vk::DeviceSize>(storage.total_bytes());
  if (!storage.is_texture && bytes > limits_.maxStorageBufferRange) {
    return fmt::format("needs a buffer of {} bytes, and maxStorageBufferRange is {}", bytes,
                       limits_.maxStorageBufferRange);
  }
  if (bytes > largest_allocation_) {
    return fmt::format("needs {} bytes, and maxMemoryAllocationSize is {}", bytes,
                       largest_allocation_);
  }
  return {};
}

void Device::check_limits(const Plan& plan) const {
  for (const PlannedTensor& tensor : plan.tensors()) {
    const std::string obstacle = obstacle_to(tensor);
    if (obstacle.empty()) continue;
    throw Unsupported(fmt::format("{} ({}) {}", tensor.name, describe(tensor.type), obstacle));
  }
  if (!chosen_.is_lavapipe()) return;
  for (const Step& step : plan.steps()) {
    if (step.iterations <= kLavapipeIterations) continue;
    throw Unsupported(fmt::format("kernel {} would loop {} times, and lavapipe stops at 65,535",
                                  step.kernel, step.iterations));
  }
}

}  // namespace opgauge::builtin
