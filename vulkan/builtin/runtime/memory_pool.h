// Device memory in large blocks, handed out in pieces, so that a small case allocates nothing.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>

#include "vulkan/builtin/runtime/device.h"

namespace opgauge::builtin {

struct Allocation {
  vk::DeviceMemory memory;

  /// Spans the whole block. Null in a pool of images.
  vk::Buffer buffer;
  vk::DeviceSize offset = 0;
  vk::DeviceSize size = 0;

  /// The first byte, in a staging pool.
  std::byte* mapped = nullptr;
};

/// The piece returns to its pool with the last copy. The pool must outlive it.
using SharedAllocation = std::shared_ptr<const Allocation>;

class MemoryPool {
 public:
  /// Buffers and images never share a block, so bufferImageGranularity does not matter.
  enum class Use : uint8_t { Staging, Buffers, Images };

  /// A multiple of every offset alignment that Vulkan lets a device ask of a buffer.
  static constexpr vk::DeviceSize kBufferAlignment = 256;

  MemoryPool(const Device& device, Use use) : device_(device), use_(use) {}

  /// Throws Unsupported if the device is out of memory.
  SharedAllocation allocate(const vk::MemoryRequirements& needs);
  SharedAllocation allocate(vk::DeviceSize size) { return allocate({size, kBufferAlignment, ~0U}); }

 private:
  struct Block {
    vk::raii::DeviceMemory memory = nullptr;
    vk::raii::Buffer buffer = nullptr;
    std::byte* mapped = nullptr;
    size_t pieces = 0;

    /// From where each free range begins to where it ends.
    std::map<vk::DeviceSize, vk::DeviceSize> free;

    SharedAllocation take(vk::DeviceSize size, vk::DeviceSize alignment);
    void give_back(vk::DeviceSize begin, vk::DeviceSize end);
  };

  Block make_block(vk::DeviceSize size, uint32_t allowed_types) const;

  const Device& device_;
  Use use_;
  std::list<Block> blocks_;
};

}  // namespace opgauge::builtin
