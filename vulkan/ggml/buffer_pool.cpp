#include "vulkan/ggml/buffer_pool.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "vulkan/delegate.h"

namespace opgauge::ggml {

BufferPool::Loan BufferPool::borrow(size_t bytes) {
  const auto fitting = idle_.lower_bound(bytes);
  ggml_backend_buffer* buffer =
      fitting == idle_.end() ? allocate(bytes) : idle_.extract(fitting).mapped().release();
  return {buffer, [this](ggml_backend_buffer* returned) {
            idle_.emplace(ggml_backend_buffer_get_size(returned), returned);
          }};
}

ggml_backend_buffer* BufferPool::allocate(size_t bytes) {
  constexpr size_t kSmallest = size_t{1} << 16;
  constexpr size_t kLarge = size_t{1} << 22;

  // The new buffer can stand in for each idle one, so the large ones need not pile up.
  idle_.erase(idle_.lower_bound(kLarge), idle_.end());
  const size_t size = std::bit_ceil(std::max(bytes, kSmallest));
  ggml_backend_buffer* buffer = size <= ggml_backend_buft_get_max_size(type_)
                                    ? ggml_backend_buft_alloc_buffer(type_, size)
                                    : nullptr;
  if (buffer == nullptr) {
    throw Unsupported(fmt::format("ggml cannot allocate a buffer of {} bytes", size));
  }
  return buffer;
}

}  // namespace opgauge::ggml
