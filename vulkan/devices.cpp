#include "vulkan/devices.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include <fmt/core.h>

#include "vulkan/instance.h"

namespace opgauge {
namespace {

std::string kind_of(vk::PhysicalDeviceType type) {
  switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
      return "discrete GPU";
    case vk::PhysicalDeviceType::eIntegratedGpu:
      return "integrated GPU";
    case vk::PhysicalDeviceType::eVirtualGpu:
      return "virtual GPU";
    case vk::PhysicalDeviceType::eCpu:
      return "CPU";
    default:
      return "other";
  }
}

bool names_its_driver(const vk::raii::PhysicalDevice& physical) {
  return physical.getProperties().apiVersion >= VK_API_VERSION_1_2 ||
         std::ranges::any_of(physical.enumerateDeviceExtensionProperties(), [](const auto& each) {
           return std::string_view(each.extensionName.data()) ==
                  VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME;
         });
}

std::string driver_of(const vk::raii::PhysicalDevice& physical) {
  if (!names_its_driver(physical)) {
    return fmt::format("driver {:#x}", physical.getProperties().driverVersion);
  }
  const auto chain =
      physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>();
  const auto& driver = chain.get<vk::PhysicalDeviceDriverProperties>();
  const std::string_view details = driver.driverInfo.data();
  return fmt::format("{}{}{}", driver.driverName.data(), details.empty() ? "" : " ", details);
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  const auto same = [&](char left, char right) { return lower(left) == lower(right); };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

/// Lower is better.
int preference_of(const VulkanDevice& device) {
  if (device.kind == "discrete GPU") return 0;
  if (device.kind == "integrated GPU") return 1;
  if (device.kind == "virtual GPU") return 2;
  return device.is_lavapipe() ? 3 : 4;
}

bool is_wanted(const VulkanDevice& device, const std::string& wanted) {
  if (wanted.find_first_not_of("0123456789") == std::string::npos) {
    return wanted == std::to_string(device.index);
  }
  if (contains_ignoring_case(wanted, "lavapipe")) return device.is_lavapipe();
  return contains_ignoring_case(device.info.name, wanted);
}

}  // namespace

VulkanInstance::VulkanInstance() try {
  const vk::ApplicationInfo application("opgauge", 1, nullptr, 0, VK_API_VERSION_1_1);
  instance_ = vk::raii::Instance(context_, vk::InstanceCreateInfo({}, &application));
  physical_ = instance_.enumeratePhysicalDevices();
} catch (const std::runtime_error& error) {
  throw NoDevice(fmt::format("no Vulkan driver could be loaded: {}", error.what()));
}

std::vector<VulkanDevice> VulkanInstance::devices() const {
  std::vector<VulkanDevice> found;
  for (const vk::raii::PhysicalDevice& each : physical_) {
    const vk::PhysicalDeviceProperties properties = each.getProperties();
    const uint32_t version = properties.apiVersion;
    found.push_back({static_cast<uint32_t>(found.size()),
                     {properties.deviceName.data(), driver_of(each)},
                     kind_of(properties.deviceType),
                     fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version),
                                 VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version))});
  }
  return found;
}

std::vector<VulkanDevice> list_vulkan_devices() {
  try {
    const auto instance = std::make_shared<VulkanInstance>();
    std::vector<VulkanDevice> devices = instance->devices();
    for (VulkanDevice& device : devices) device.instance = instance;
    return devices;
  } catch (const NoDevice&) {
    return {};
  }
}

VulkanDevice choose_vulkan_device(const std::vector<VulkanDevice>& devices,
                                  const std::string& wanted) {
  if (devices.empty()) {
    throw NoDevice("there is no Vulkan device; mesa-vulkan-drivers has one that needs no GPU");
  }
  if (wanted.empty()) return *std::ranges::min_element(devices, {}, preference_of);
  std::string known;
  for (const VulkanDevice& device : devices) {
    if (is_wanted(device, wanted)) return device;
    known += fmt::format("\n  {}: {}", device.index, device.info.name);
  }
  throw NoDevice(fmt::format("no Vulkan device matches \"{}\"; there are:{}", wanted, known));
}

}  // namespace opgauge
