// Compute pipelines, each made on first use. All share one layout: that of shaders/interface.glsl.
#pragma once

#include <map>

#include "vulkan/builtin/builtin.h"
#include "vulkan/builtin/launch.h"
#include "vulkan/builtin/runtime/device.h"

namespace opgauge::builtin {

/// A slot has a binding of either kind, and its pipeline is specialised to use one of them.
inline constexpr uint32_t kFirstBufferBinding = 0;
inline constexpr uint32_t kFirstImageBinding = kSlots;
inline constexpr uint32_t kUniformBinding = 2 * kSlots;

class Pipelines {
 public:
  Pipelines(const Device& device, KernelReplacements replacements);

  vk::DescriptorSetLayout set_layout() const { return *set_layout_; }
  vk::PipelineLayout layout() const { return *layout_; }
  vk::Pipeline get(const Variant& variant);

 private:
  vk::ShaderModule module_of(const Kernel& kernel);

  const Device& device_;
  KernelReplacements replacements_;
  vk::raii::DescriptorSetLayout set_layout_ = nullptr;
  vk::raii::PipelineLayout layout_ = nullptr;
  std::map<const Kernel*, vk::raii::ShaderModule> modules_;
  std::map<Variant, vk::raii::Pipeline> pipelines_;
};

}  // namespace opgauge::builtin
