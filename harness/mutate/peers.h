// How other harnesses choose inputs and compare outputs, so that the same mutants can be scored
// under their rules. Where a rule has variants, the one that catches more is taken.
#pragma once

#include <array>
#include <string_view>

#include "cases/case.h"

namespace opgauge::mutate {

struct Peer {
  std::string_view name;

  /// For the floating inputs of a case.
  Fill (*fill)(const Case& bound);

  /// Of two tensors of one floating type.
  bool (*floats_agree)(const Case& bound, const Tensor& actual, const Tensor& expected);

  /// The case with this peer's floats. Its integers stay, since indices must be valid.
  Case version_of(Case bound) const;

  /// Integers must be equal. Equal infinities agree, and so do two NaNs.
  bool accepts(const Case& bound, const Tensor& actual, const Tensor& expected) const;
};

inline constexpr size_t kPeerCount = 3;

/// ExecuTorch's Vulkan op tests, llama.cpp's test-backend-ops, and torch.testing.
const std::array<Peer, kPeerCount>& peers();

}  // namespace opgauge::mutate
