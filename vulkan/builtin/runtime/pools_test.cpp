#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "vulkan/builtin/runtime/fence_pool.h"
#include "vulkan/builtin/runtime/memory_pool.h"

namespace opgauge::builtin {
namespace {

bool overlap(const Allocation& a, const Allocation& b) {
  return a.memory == b.memory && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

TEST(FencePool, AWaitEndsAtItsDeadline) {
  const Device device("");
  FencePool fences(device);
  EXPECT_THROW(fences.wait(fences.acquire(), std::chrono::milliseconds(1)), DeviceTimeout);
}

TEST(MemoryPool, PiecesNeverOverlapAndAllComeBack) {
  const Device device("");
  MemoryPool pool(device, MemoryPool::Use::Buffers);
  const SharedAllocation first = pool.allocate(1);
  EXPECT_TRUE(rc::check([&](const std::vector<uint16_t>& sizes) {
    std::vector<SharedAllocation> live;
    for (const uint16_t size : sizes) {
      const vk::DeviceSize alignment = 256 << (size % 4);
      const SharedAllocation piece = pool.allocate({size, alignment, ~0U});
      RC_ASSERT(piece->offset % alignment == 0U && piece->size >= size);
      for (const SharedAllocation& other : live) RC_ASSERT(!overlap(*piece, *other));
      live.push_back(piece);
      if (size % 3 == 0) live.erase(live.begin() + size % std::ssize(live));
    }
    live.clear();
    const SharedAllocation large = pool.allocate(16 << 20);
    RC_ASSERT(large->memory == first->memory && large->offset == first->size);
  }));
}

}  // namespace
}  // namespace opgauge::builtin
