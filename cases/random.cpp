#include "cases/random.h"

#include <algorithm>
#include <array>
#include <cstring>

#define XXH_INLINE_ALL
#include <Random123/philox.h>
#include <xxhash.h>

namespace opgauge {

uint64_t stream_of(std::string_view name, uint64_t seed) {
  return XXH64(name.data(), name.size(), seed);
}

void RandomStream::fill(size_t first, std::span<uint32_t> words) const {
  // Seven rounds are the fewest with which Philox passes BigCrush.
  using Philox = r123::Philox4x64_R<7>;
  static_assert(sizeof(Philox::ctr_type) == kBlock * sizeof(uint32_t));
  // Copying each block as soon as it is made would stall on its stores, and halve the speed.
  std::array<Philox::ctr_type, 64> blocks;
  for (uint64_t counter = first / kBlock; !words.empty();) {
    const size_t count = std::min(blocks.size(), words.size() / kBlock);
    for (size_t i = 0; i < count; ++i) {
      blocks[i] = Philox()({{counter++, branch_, 0, 0}}, {{stream_, 0}});
    }
    std::memcpy(words.data(), blocks.data(), count * sizeof blocks[0]);
    words = words.subspan(count * kBlock);
  }
}

std::vector<uint32_t> RandomStream::words(size_t count) const {
  std::vector<uint32_t> all((count + kBlock - 1) / kBlock * kBlock);
  fill(0, all);
  all.resize(count);
  return all;
}

std::vector<uint32_t> RandomStream::shuffled(size_t count) const {
  // Fisher and Yates from the inside out, so that each word gives way to a number once it is used.
  std::vector<uint32_t> order = words(count);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t other = word_below(order[i], i + 1);
    order[i] = order[other];
    order[other] = static_cast<uint32_t>(i);
  }
  return order;
}

}  // namespace opgauge
