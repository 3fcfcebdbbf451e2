// The memory of a ComputeGraph's tensors. It is poisoned before each run, so that an element which
// no shader wrote shows as such, and never as the leftovers of an earlier case.
#pragma once

#include <cstdint>
#include <vector>

#include <executorch/backends/vulkan/runtime/graph/ComputeGraph.h>

#include "cases/dtype.h"

namespace opgauge::executorch {

vkcompute::vkapi::ScalarType scalar_type_of(DType dtype);

/// The first shared object that has no user. A tensor's memory can be reached only through one, so
/// each tensor gets its own.
int64_t unused_shared_object(vkcompute::ComputeGraph& graph);

/// Poisons a staging buffer, from the host.
void poison_staging(vkcompute::ComputeGraph& graph, vkcompute::ValueRef staging);

/// Commands that fill every shared object of a graph, the ops' scratch tensors included.
class MemoryPoisoner {
 public:
  /// The graph has been prepacked.
  explicit MemoryPoisoner(vkcompute::ComputeGraph& graph);
  MemoryPoisoner(const MemoryPoisoner&) = delete;
  MemoryPoisoner& operator=(const MemoryPoisoner&) = delete;
  ~MemoryPoisoner();

  /// Queues the fills ahead of whatever the graph submits next.
  void submit();

 private:
  void record(vkcompute::ComputeGraph& graph);
  void record_fill(const vkcompute::vkapi::Allocation& allocation, uint32_t pattern);
  void release();

  vkcompute::vkapi::Adapter& adapter_;
  vkcompute::vkapi::Adapter::Queue queue_;
  VkDevice device_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;

  /// ExecuTorch's buffers cannot be filled, so these lie over the same memory.
  std::vector<VkBuffer> aliases_;
};

}  // namespace opgauge::executorch
