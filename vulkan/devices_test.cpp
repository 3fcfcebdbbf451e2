#include "vulkan/devices.h"

#include <gmock/gmock.h>

namespace opgauge {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<VulkanDevice> three_devices() {
  return {{0, {"SwiftShader Device"}, "CPU"},
          {1, {"llvmpipe (LLVM 15.0.6, 256 bits)"}, "CPU"},
          {2, {"NVIDIA H100"}, "discrete GPU"}};
}

TEST(Devices, PrefersAGpuAndThenLavapipe) {
  std::vector<VulkanDevice> devices = three_devices();
  for (const uint32_t expected : {2, 1, 0}) {
    EXPECT_EQ(choose_vulkan_device(devices, "").index, expected);
    devices.pop_back();
  }
  EXPECT_THROW(choose_vulkan_device(devices, ""), NoDevice);
}

TEST(Devices, TakesAnIndexOrPartOfAName) {
  EXPECT_EQ(choose_vulkan_device(three_devices(), "2").index, 2);
  EXPECT_EQ(choose_vulkan_device(three_devices(), "swift").index, 0);
  EXPECT_EQ(choose_vulkan_device(three_devices(), "lavapipe").index, 1);
}

TEST(Devices, ListsWhatThereIsWhenNothingMatches) {
  EXPECT_THAT([] { choose_vulkan_device(three_devices(), "100"); },
              ThrowsMessage<NoDevice>(HasSubstr("2: NVIDIA H100")));
}

TEST(Devices, DescribesTheMachinesOwn) {
  const VulkanDevice device = choose_vulkan_device(list_vulkan_devices(), "");
  EXPECT_FALSE(device.info.name.empty());
  EXPECT_FALSE(device.info.driver.empty());
  EXPECT_THAT(device.api_version, testing::StartsWith("1."));
}

}  // namespace
}  // namespace opgauge
