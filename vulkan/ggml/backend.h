// ggml's Vulkan back end on one device, and the queue of work for it. No other back end is loaded,
// so nothing can fall back to the CPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <ggml-cpp.h>

#include "vulkan/devices.h"
#include "vulkan/ggml/buffer_pool.h"

namespace opgauge::ggml {

/// A copy from the device, made after the nodes have run.
struct Download {
  ggml_tensor* from;
  size_t offset;
  size_t size;
  std::byte* to;
};

/// One run of one program.
struct Job {
  std::vector<ggml_tensor*> outputs;

  /// How many tensors the outputs depend on, themselves included.
  size_t tensor_count = 0;
  std::vector<Download> downloads;
};

class Backend {
 public:
  /// ggml reads its list of devices once, so a process can use only one. Throws NoDevice.
  explicit Backend(const VulkanDevice& device);

  /// Says Unsupported unless the back end claims this node.
  void need_support(const ggml_tensor* node) const;

  size_t alignment() const { return ggml_backend_get_alignment(backend_.get()); }
  BufferPool& device_memory() { return device_memory_; }
  BufferPool& host_memory() { return host_memory_; }

  /// Gives the number of the batch. The job must stay until that batch has been waited for.
  uint64_t enqueue(const Job& job);

  /// Starts the queued jobs as one graph.
  void flush();

  /// Throws DeviceLost. Batch 0 is none.
  void wait_for(uint64_t batch);

 private:
  void start_batch();
  void finish_batch();

  /// ggml reuses descriptor sets, and leaves freed buffers in the bindings that a shader does not
  /// use. Vulkan allows that, but lavapipe 22 follows those pointers and corrupts its heap. A new
  /// back end for each batch has new sets, and keeps the device's pipelines.
  bool renews_back_end_;
  ggml_backend_ptr backend_;
  ggml_backend_event_ptr done_;
  BufferPool device_memory_;
  BufferPool host_memory_;

  std::vector<const Job*> queued_;
  ggml_context_ptr running_graph_;
  uint64_t started_ = 0;
  uint64_t finished_ = 0;
};

}  // namespace opgauge::ggml
