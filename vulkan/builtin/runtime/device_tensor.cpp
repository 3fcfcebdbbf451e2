#include "vulkan/builtin/runtime/device_tensor.h"

#include <array>

#include "cases/poison.h"

namespace opgauge::builtin {
namespace {

constexpr vk::ImageSubresourceRange kWholeImage(vk::ImageAspectFlagBits::eColor, 0, 1, 0, 1);
constexpr vk::ImageLayout kGeneral = vk::ImageLayout::eGeneral;

vk::Extent3D vulkan_extent(const Extent& extent) {
  return {static_cast<uint32_t>(extent[0]), static_cast<uint32_t>(extent[1]),
          static_cast<uint32_t>(extent[2])};
}

}  // namespace

DeviceTensor::DeviceTensor(const Device& device, const Storage& storage, const Allocator& allocate)
    : storage_(storage) {
  if (!storage.is_texture) {
    memory_ = allocate(
        {static_cast<vk::DeviceSize>(storage.total_bytes()), MemoryPool::kBufferAlignment, ~0U});
    return;
  }
  image_ = device.handle().createImage({{},
                                        vk::ImageType::e3D,
                                        kImageFormat,
                                        vulkan_extent(device.allocated_extent(storage)),
                                        1,
                                        1,
                                        vk::SampleCountFlagBits::e1,
                                        vk::ImageTiling::eOptimal,
                                        kImageUsage});
  memory_ = allocate(image_.getMemoryRequirements());
  image_.bindMemory(memory_->memory, memory_->offset);
  view_ = device.handle().createImageView(
      {{}, *image_, vk::ImageViewType::e3D, kImageFormat, {}, kWholeImage});
}

vk::DescriptorBufferInfo DeviceTensor::buffer_descriptor() const {
  return {memory_->buffer, memory_->offset, static_cast<vk::DeviceSize>(storage_.total_bytes())};
}

vk::DescriptorImageInfo DeviceTensor::image_descriptor() const { return {{}, *view_, kGeneral}; }

std::vector<vk::BufferImageCopy> DeviceTensor::plane_copies(const Allocation& packed) const {
  const vk::BufferImageCopy low(packed.offset, 0, 0, {vk::ImageAspectFlagBits::eColor, 0, 0, 1}, {},
                                vulkan_extent(storage_.quads));
  if (storage_.planes() == 1) return {low};
  const Extent offset = storage_.high_plane_offset();
  vk::BufferImageCopy high = low;
  high.bufferOffset += storage_.quad_count * kTexelBytes;
  high.imageOffset = vk::Offset3D(offset[0], offset[1], offset[2]);
  return {low, high};
}

void DeviceTensor::upload(Phase& phase, const Allocation& packed) const {
  if (storage_.is_texture) phase.reset_image(*image_);
  phase.add([this, &packed](const vk::raii::CommandBuffer& commands) {
    if (storage_.is_texture) {
      commands.copyBufferToImage(packed.buffer, *image_, kGeneral, plane_copies(packed));
    } else {
      commands.copyBuffer(packed.buffer, memory_->buffer,
                          vk::BufferCopy(packed.offset, memory_->offset, storage_.total_bytes()));
    }
  });
}

void DeviceTensor::download(Phase& phase, const Allocation& packed) const {
  phase.add([this, &packed](const vk::raii::CommandBuffer& commands) {
    if (storage_.is_texture) {
      commands.copyImageToBuffer(*image_, kGeneral, packed.buffer, plane_copies(packed));
    } else if (storage_.data_bytes() > 0) {
      commands.copyBuffer(
          memory_->buffer, packed.buffer,
          vk::BufferCopy(memory_->offset + kGuardBytes, packed.offset, storage_.data_bytes()));
    }
  });
}

uint32_t DeviceTensor::poison_word() const {
  return repeated_word(unwritten_poison(storage_.dtype), storage_);
}

void DeviceTensor::poison(Phase& phase) const {
  if (storage_.is_texture) phase.reset_image(*image_);
  phase.add([this, word = poison_word()](const vk::raii::CommandBuffer& commands) {
    if (storage_.is_texture) {
      commands.clearColorImage(
          *image_, kGeneral, vk::ClearColorValue(std::array{word, word, word, word}), kWholeImage);
    } else {
      commands.fillBuffer(memory_->buffer, memory_->offset, storage_.total_bytes(), word);
    }
  });
}

void DeviceTensor::download_guards(Phase& phase, const Allocation& target,
                                   vk::DeviceSize offset) const {
  phase.add([this, &target, offset](const vk::raii::CommandBuffer& commands) {
    const vk::DeviceSize end = memory_->offset + kGuardBytes + storage_.data_bytes();
    const std::array<vk::BufferCopy, 2> guards = {
        {{memory_->offset, target.offset + offset, kGuardBytes},
         {end, target.offset + offset + kGuardBytes, kGuardBytes}}};
    commands.copyBuffer(memory_->buffer, target.buffer, guards);
  });
}

}  // namespace opgauge::builtin
