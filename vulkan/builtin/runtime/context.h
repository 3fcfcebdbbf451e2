// Everything that a delegate's programs share. Members are destroyed last to first, so the queue
// lets go of its batches before the pools go.
#pragma once

#include <deque>
#include <memory>

#include "vulkan/builtin/runtime/device.h"
#include "vulkan/builtin/runtime/device_tensor.h"
#include "vulkan/builtin/runtime/memory_pool.h"
#include "vulkan/builtin/runtime/pipelines.h"
#include "vulkan/builtin/runtime/queue.h"

namespace opgauge::builtin {

/// For the bindings that a pipeline does not use, which must be valid all the same.
struct Placeholders {
  DeviceTensor buffer;
  DeviceTensor image;
};

struct Context {
  /// If the device hangs, the context is never destroyed, since destroying it would hang too.
  static std::shared_ptr<Context> open(const DelegateConfig& config,
                                       const KernelReplacements& replacements);

  Context(const DelegateConfig& config, const KernelReplacements& replacements);

  MemoryPool& pool_for(const Storage& storage) { return storage.is_texture ? images : buffers; }

  /// A tensor with memory of its own.
  DeviceTensor make_tensor(const Storage& storage);

  /// Each number has its own, which are made on first use.
  const Placeholders& placeholders(size_t number);

  Device device;
  MemoryPool staging{device, MemoryPool::Use::Staging};
  MemoryPool buffers{device, MemoryPool::Use::Buffers};
  MemoryPool images{device, MemoryPool::Use::Images};
  Pipelines pipelines;
  std::deque<Placeholders> made_placeholders;
  Queue queue;
};

}  // namespace opgauge::builtin
