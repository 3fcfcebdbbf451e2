// A lowered graph in device memory. All its tensors lie in one buffer, with a guard before and
// after each, and none shares memory with another.
#pragma once

#include <cstddef>
#include <vector>

#include "vulkan/ggml/backend.h"
#include "vulkan/ggml/lowering.h"

namespace opgauge::ggml {

class Workspace {
 public:
  /// Says Unsupported unless the back end claims every node. `graph` must outlive the workspace.
  Workspace(Backend& backend, const Graph& graph);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  void write_input(size_t input, const Tensor& data);

  /// Poisons the guards and all that nodes write, and queues the nodes.
  void run();

  /// Waits. Throws if a guard has changed.
  Tensor read_output(size_t output);

 private:
  /// A tensor with memory of its own. A guard fills the space up to the next one.
  struct Slot {
    ggml_tensor* tensor;
    size_t begin;
    size_t end;
    size_t guard_end;
  };

  void place(const std::vector<ggml_tensor*>& tensors);
  void plan_downloads();
  void fill(size_t begin, size_t end, std::span<const std::byte> pattern);
  const std::byte* downloaded(size_t offset) const;
  void check_guards() const;

  Backend& backend_;
  Lowering lowering_;
  std::vector<Slot> slots_;
  BufferPool::Loan device_buffer_;
  BufferPool::Loan host_buffer_;

  /// The device buffer as one tensor of bytes.
  ggml_tensor* whole_ = nullptr;
  Job job_;
  uint64_t batch_ = 0;
};

}  // namespace opgauge::ggml
