#include "cases/random.h"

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
  const r123::Philox4x64_R<7> philox;
  for (size_t at = 0; at < words.size(); at += kBlock) {
    const auto block = philox({{(first + at) / kBlock, branch_, 0, 0}}, {{stream_, 0}});
    static_assert(sizeof block.v == kBlock * sizeof(uint32_t));
    std::memcpy(&words[at], block.v, sizeof block.v);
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
