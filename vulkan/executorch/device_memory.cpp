#include "vulkan/executorch/device_memory.h"

#include <algorithm>

#include "cases/poison.h"

namespace opgauge::executorch {
namespace {

namespace vkapi = vkcompute::vkapi;

/// Four bytes of unwritten elements.
uint32_t poison_word(vkapi::ScalarType type) {
  if (type == vkapi::kHalf) return unwritten_poison(DType::Float16) * 0x10001;
  return unwritten_poison(type == vkapi::kFloat ? DType::Float32 : DType::Int32);
}

}  // namespace

vkapi::ScalarType scalar_type_of(DType dtype) {
  switch (dtype) {
    case DType::Float32:
      return vkapi::kFloat;
    case DType::Float16:
      return vkapi::kHalf;
    case DType::Int32:
    case DType::Int64:
      return vkapi::kInt;
    case DType::Int8:
      return vkapi::kChar;
    case DType::UInt8:
      return vkapi::kByte;
    case DType::Bool:
      return vkapi::kBool;
    case DType::Float64:
      break;
  }
  return vkapi::kDouble;
}

int64_t unused_shared_object(vkcompute::ComputeGraph& graph) {
  int64_t index = 0;
  while (!graph.get_shared_object(index).users.empty()) ++index;
  return index;
}

void poison_staging(vkcompute::ComputeGraph& graph, vkcompute::ValueRef staging) {
  vkcompute::StagingPtr buffer = graph.get_staging(staging);
  if (buffer->nbytes() == 0) return;
  std::fill_n(static_cast<uint32_t*>(buffer->data()), buffer->nbytes() / sizeof(uint32_t),
              poison_word(buffer->dtype()));
  VK_CHECK(vmaFlushAllocation(buffer->buffer().vma_allocator(), buffer->buffer().allocation(), 0,
                              VK_WHOLE_SIZE));
}

MemoryPoisoner::MemoryPoisoner(vkcompute::ComputeGraph& graph)
    : adapter_(*graph.context()->adapter_ptr()),
      queue_(graph.context()->queue()),
      device_(graph.context()->device()) {
  try {
    record(graph);
  } catch (...) {
    release();
    throw;
  }
}

MemoryPoisoner::~MemoryPoisoner() { release(); }

void MemoryPoisoner::release() {
  vkDestroyCommandPool(device_, pool_, nullptr);
  for (VkBuffer alias : aliases_) vkDestroyBuffer(device_, alias, nullptr);
}

void MemoryPoisoner::record(vkcompute::ComputeGraph& graph) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = queue_.family_index};
  VK_CHECK(vkCreateCommandPool(device_, &pool, nullptr, &pool_));
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool_,
                                        .commandBufferCount = 1};
  VK_CHECK(vkAllocateCommandBuffers(device_, &one, &commands_));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VK_CHECK(vkBeginCommandBuffer(commands_, &begin));

  const int64_t count = unused_shared_object(graph);
  for (int64_t index = 0; index < count; ++index) {
    const vkcompute::SharedObject& object = graph.get_shared_object(index);
    if (!object.allocation) continue;
    record_fill(object.allocation, poison_word(graph.dtype_of(object.users.front())));
  }

  const VkMemoryBarrier filled{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TRANSFER_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &filled, 0, nullptr, 0, nullptr);
  VK_CHECK(vkEndCommandBuffer(commands_));
}

void MemoryPoisoner::record_fill(const vkapi::Allocation& allocation, uint32_t pattern) {
  VmaAllocationInfo place;
  vmaGetAllocationInfo(allocation.allocator, allocation.allocation, &place);

  // The alias starts where the memory does, since an image's offset may not suit a buffer.
  const VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = place.offset + place.size,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VkBuffer& alias = aliases_.emplace_back();
  VK_CHECK(vkCreateBuffer(device_, &buffer, nullptr, &alias));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, alias, &needs);
  if ((needs.memoryTypeBits >> place.memoryType & 1U) == 0) return;  // Memory for images alone.
  VK_CHECK(vkBindBufferMemory(device_, alias, place.deviceMemory, 0));
  vkCmdFillBuffer(commands_, alias, place.offset, VK_WHOLE_SIZE, pattern);
}

void MemoryPoisoner::submit() { adapter_.submit_cmd(queue_, commands_); }

}  // namespace opgauge::executorch
