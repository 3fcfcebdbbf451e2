// Random choices that depend on their stream alone, and are the same on every machine.
#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

#include "cases/random.h"

namespace opgauge {

class Dice {
 public:
  explicit Dice(uint64_t stream) : random_(stream), words_(RandomStream::kBlock) {}

  uint32_t word() {
    if (used_ % words_.size() == 0) random_.fill(used_, words_);
    return words_[used_++ % words_.size()];
  }

  /// Both ends are possible.
  int64_t between(int64_t low, int64_t high) { return low + word_below(word(), high - low + 1); }
  size_t below(size_t bound) { return word_below(word(), bound); }
  bool one_in(size_t count) { return below(count) == 0; }

  template <class Items>
  decltype(auto) pick(Items& items) {
    return *std::next(std::begin(items), below(std::size(items)));
  }

 private:
  RandomStream random_;
  std::vector<uint32_t> words_;
  size_t used_ = 0;
};

}  // namespace opgauge
