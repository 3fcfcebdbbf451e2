#include "vulkan/builtin/runtime/phases.h"

namespace opgauge::builtin {
namespace {

using Access = vk::AccessFlagBits;
using Stage = vk::PipelineStageFlagBits;

constexpr vk::PipelineStageFlags kWorkStages = Stage::eComputeShader | Stage::eTransfer;
constexpr vk::AccessFlags kWrites = Access::eShaderWrite | Access::eTransferWrite;
constexpr vk::AccessFlags kReads = Access::eShaderRead | Access::eTransferRead;

}  // namespace

void Phase::reset_image(vk::Image image) {
  resets_.emplace_back(kWrites, kReads | kWrites, vk::ImageLayout::eUndefined,
                       vk::ImageLayout::eGeneral, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED,
                       image,
                       vk::ImageSubresourceRange(vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1));
}

void Phase::record(const vk::raii::CommandBuffer& buffer) const {
  buffer.pipelineBarrier(kWorkStages, kWorkStages, {}, vk::MemoryBarrier(kWrites, kReads | kWrites),
                         {}, resets_);
  for (const Command& command : commands_) command(buffer);
}

Phase& Phases::operator[](size_t number) {
  if (number >= phases_.size()) phases_.resize(number + 1);
  return phases_[number];
}

void Phases::record_and_clear(const vk::raii::CommandBuffer& buffer) {
  for (const Phase& phase : phases_) phase.record(buffer);
  phases_.clear();

  // A fence alone does not make the device's writes visible to the host.
  buffer.pipelineBarrier(Stage::eTransfer, Stage::eHost, {},
                         vk::MemoryBarrier(Access::eTransferWrite, Access::eHostRead), {}, {});
}

}  // namespace opgauge::builtin
