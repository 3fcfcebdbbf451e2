// A tensor on the device: a range of a buffer between guards, or a 3D image.
#pragma once

#include <functional>

#include "vulkan/builtin/runtime/memory_pool.h"
#include "vulkan/builtin/runtime/phases.h"
#include "vulkan/builtin/storage.h"

namespace opgauge::builtin {

class DeviceTensor {
 public:
  /// Finds memory in the pool that suits the storage. Other tensors may use it at other times.
  using Allocator = std::function<SharedAllocation(const vk::MemoryRequirements&)>;

  DeviceTensor(const Device& device, const Storage& storage, const Allocator& allocate);

  const Storage& storage() const { return storage_; }
  const SharedAllocation& memory() const { return memory_; }

  /// The range includes the guards, so that a stray write lands in them.
  vk::DescriptorBufferInfo buffer_descriptor() const;
  vk::DescriptorImageInfo image_descriptor() const;

  /// These add transfers. The tensor and the allocation must live until those have finished.
  void upload(Phase& phase, const Allocation& packed) const;
  void download(Phase& phase, const Allocation& packed) const;
  void poison(Phase& phase) const;

  /// Copies the guard before the elements, then the one after them, to `offset` in `target`.
  void download_guards(Phase& phase, const Allocation& target, vk::DeviceSize offset) const;

  /// The word that `poison` writes.
  uint32_t poison_word() const;

 private:
  std::vector<vk::BufferImageCopy> plane_copies(const Allocation& packed) const;

  Storage storage_;
  SharedAllocation memory_;
  vk::raii::Image image_ = nullptr;
  vk::raii::ImageView view_ = nullptr;
};

}  // namespace opgauge::builtin
