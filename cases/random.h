// The random bits behind the fills. They are counter-based: word i of a stream depends on the
// stream and on i alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace opgauge {

/// The number of a stream, from a name and a seed.
uint64_t stream_of(std::string_view name, uint64_t seed);

class RandomStream {
 public:
  /// The words that one step of the generator gives.
  static constexpr size_t kBlock = 8;

  explicit RandomStream(uint64_t stream, uint64_t branch = 0) : stream_(stream), branch_(branch) {}

  /// Other words, for a second choice about the same elements.
  RandomStream next_branch() const { return RandomStream(stream_, branch_ + 1); }

  /// The words from `first` on. `first` and the size of `words` are multiples of kBlock.
  void fill(size_t first, std::span<uint32_t> words) const;

  /// The first `count` words.
  std::vector<uint32_t> words(size_t count) const;

  /// The numbers of [0, count), shuffled.
  std::vector<uint32_t> shuffled(size_t count) const;

 private:
  uint64_t stream_;
  uint64_t branch_;
};

/// A random word as a number of [0, bound), where `bound` is at most 2^32.
constexpr uint32_t word_below(uint32_t word, uint64_t bound) {
  return static_cast<uint32_t>((word * bound) >> 32);
}

}  // namespace opgauge
