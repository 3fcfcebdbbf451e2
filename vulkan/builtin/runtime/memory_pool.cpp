#include "vulkan/builtin/runtime/memory_pool.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

namespace opgauge::builtin {
namespace {

constexpr vk::DeviceSize kBlockBytes = vk::DeviceSize{32} << 20;

}  // namespace

SharedAllocation MemoryPool::Block::take(vk::DeviceSize size, vk::DeviceSize alignment) {
  for (auto range = free.begin(); range != free.end(); ++range) {
    const auto [begin, end] = *range;
    const vk::DeviceSize offset = round_up(begin, alignment);
    if (offset + size > end) continue;
    free.erase(range);
    if (offset + size < end) free[offset + size] = end;
    ++pieces;
    return {new Allocation{*memory, *buffer, offset, size, mapped ? mapped + offset : nullptr},
            [this, first = begin](const Allocation* piece) {
              give_back(first, piece->offset + piece->size);
              delete piece;
            }};
  }
  return nullptr;
}

void MemoryPool::Block::give_back(vk::DeviceSize begin, vk::DeviceSize end) {
  --pieces;
  if (const auto following = free.extract(end)) end = following.mapped();
  const auto after = free.lower_bound(begin);
  if (after != free.begin() && std::prev(after)->second == begin) begin = std::prev(after)->first;
  free[begin] = end;
}

SharedAllocation MemoryPool::allocate(const vk::MemoryRequirements& needs) {
  const vk::DeviceSize size = round_up(std::max<int64_t>(needs.size, 1), kBufferAlignment);
  for (Block& block : blocks_) {
    if (SharedAllocation piece = block.take(size, needs.alignment)) return piece;
  }
  // Idle blocks have just proved too small. Dropping them keeps the pool near its peak use.
  blocks_.remove_if([](const Block& block) { return block.pieces == 0; });
  try {
    blocks_.push_back(make_block(std::max(size, kBlockBytes), needs.memoryTypeBits));
  } catch (const vk::OutOfDeviceMemoryError&) {
    throw Unsupported(fmt::format("the device has no memory for {} more bytes", size));
  }
  return blocks_.back().take(size, needs.alignment);
}

MemoryPool::Block MemoryPool::make_block(vk::DeviceSize size, uint32_t allowed_types) const {
  using Usage = vk::BufferUsageFlagBits;
  using Property = vk::MemoryPropertyFlagBits;
  const bool staging = use_ == Use::Staging;

  Block block;
  block.free[0] = size;
  vk::MemoryRequirements needs(size, 1, allowed_types);
  if (use_ != Use::Images) {
    const vk::BufferUsageFlags usage = Usage::eTransferSrc | Usage::eTransferDst |
                                       (staging ? Usage::eUniformBuffer : Usage::eStorageBuffer);
    block.buffer = vk::raii::Buffer(device_.handle(), vk::BufferCreateInfo({}, size, usage));
    needs = block.buffer.getMemoryRequirements();
  }
  const uint32_t type = staging
                            ? device_.memory_type(needs.memoryTypeBits,
                                                  Property::eHostVisible | Property::eHostCoherent,
                                                  Property::eHostCached)
                            : device_.memory_type(needs.memoryTypeBits, {}, Property::eDeviceLocal);
  block.memory = vk::raii::DeviceMemory(device_.handle(), vk::MemoryAllocateInfo(needs.size, type));
  if (use_ != Use::Images) block.buffer.bindMemory(*block.memory, 0);
  if (staging) block.mapped = static_cast<std::byte*>(block.memory.mapMemory(0, VK_WHOLE_SIZE));
  return block;
}

}  // namespace opgauge::builtin
