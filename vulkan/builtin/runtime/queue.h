// The compute queue. Programs add to one open batch, which is submitted as a whole, and whose
// command buffer and descriptor pools are used again when it has finished.
#pragma once

#include <chrono>
#include <cstdint>
#include <list>
#include <memory>
#include <vector>

#include "vulkan/builtin/runtime/device.h"
#include "vulkan/builtin/runtime/fence_pool.h"
#include "vulkan/builtin/runtime/phases.h"

namespace opgauge::builtin {

/// Names a batch. Later batches have higher tickets.
using Ticket = uint64_t;

class Queue {
 public:
  static constexpr size_t kMaxInFlight = 4;

  Queue(const Device& device, std::chrono::milliseconds deadline);

  /// Those of the open batch.
  Phases& phases() { return open_batch().phases; }

  /// A set that lives as long as the open batch.
  vk::DescriptorSet descriptor_set(vk::DescriptorSetLayout layout);

  /// Holds `resources` until the open batch has finished, and names that batch.
  Ticket keep(std::shared_ptr<const void> resources);

  /// These throw DeviceLost and DeviceTimeout. What is added after `close` runs after that batch.
  void submit();
  void close(Ticket ticket);
  void wait(Ticket ticket);

  /// Waits for what was submitted. False if the device hangs or is lost, and may still be using
  /// what the batches hold.
  bool drain() noexcept;

  DelegateCounters counters() const { return {fences_.created(), submits_}; }

 private:
  struct Batch {
    vk::raii::CommandPool pool = nullptr;
    vk::raii::CommandBuffer commands = nullptr;
    Phases phases;
    std::vector<vk::raii::DescriptorPool> descriptors;
    uint32_t sets = 0;
    Ticket ticket = 0;
    vk::Fence fence;
    std::vector<std::shared_ptr<const void>> kept;
  };

  Batch make_batch() const;
  Batch& open_batch();
  void retire_oldest();

  /// Runs a call to the device, and remembers if the device fails in it.
  template <class Call>
  void watch(Call call);

  const Device& device_;
  std::chrono::milliseconds deadline_;
  vk::raii::Queue queue_;
  FencePool fences_;

  /// A batch moves from list to list. At most one is open.
  std::list<Batch> idle_, open_, in_flight_;
  uint64_t submits_ = 0;
  bool failed_ = false;
};

}  // namespace opgauge::builtin
