#include "vulkan/builtin/runtime/pipelines.h"

#include <utility>
#include <vector>

namespace opgauge::builtin {

Pipelines::Pipelines(const Device& device, KernelReplacements replacements)
    : device_(device), replacements_(std::move(replacements)) {
  constexpr auto kStage = vk::ShaderStageFlagBits::eCompute;
  std::vector<vk::DescriptorSetLayoutBinding> bindings;
  for (uint32_t slot = 0; slot < kSlots; ++slot) {
    bindings.emplace_back(kFirstBufferBinding + slot, vk::DescriptorType::eStorageBuffer, 1,
                          kStage);
    bindings.emplace_back(kFirstImageBinding + slot, vk::DescriptorType::eStorageImage, 1, kStage);
  }
  bindings.emplace_back(kUniformBinding, vk::DescriptorType::eUniformBuffer, 1, kStage);
  set_layout_ = device.handle().createDescriptorSetLayout({{}, bindings});
  const vk::PushConstantRange parameters(kStage, 0, Parameters::kBytes);
  layout_ = device.handle().createPipelineLayout({{}, *set_layout_, parameters});
}

vk::ShaderModule Pipelines::module_of(const Kernel& kernel) {
  const auto replacement = replacements_.find(kernel.name);
  const std::span<const uint32_t> spirv =
      replacement == replacements_.end() ? kernel.spirv : replacement->second;
  const vk::ShaderModuleCreateInfo info({}, spirv.size_bytes(), spirv.data());
  return *modules_.try_emplace(&kernel, device_.handle(), info).first->second;
}

vk::Pipeline Pipelines::get(const Variant& variant) {
  if (const auto known = pipelines_.find(variant); known != pipelines_.end()) return *known->second;
  std::vector<vk::SpecializationMapEntry> entries(variant.constants.size());
  for (uint32_t id = 0; id < entries.size(); ++id) {
    entries[id] = vk::SpecializationMapEntry(id, id * sizeof(uint32_t), sizeof(uint32_t));
  }
  const vk::SpecializationInfo constants(entries.size(), entries.data(), sizeof variant.constants,
                                         variant.constants.data());
  const vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute,
                                                module_of(*variant.kernel), "main", &constants);
  const vk::ComputePipelineCreateInfo info({}, stage, *layout_);
  return *pipelines_.try_emplace(variant, device_.handle(), nullptr, info).first->second;
}

}  // namespace opgauge::builtin
