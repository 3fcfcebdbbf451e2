// Convolution, plain or transposed, as a product of the weights with blocks of unfolded input.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/ops/sum.h"
#include "reference/ops/window.h"

namespace opgauge::reference {

class Convolution {
 public:
  /// Reads `stride`, `padding`, `dilation` and `groups` from the call, and `output_padding` if it
  /// is transposed. The shapes have the same rank, 3 or more. Rejects what does not fit.
  Convolution(const Call& call, const Shape& input, const Shape& weight, bool transposed);

  const Shape& output_shape() const { return output_shape_; }

  /// A vector with an element for each output channel, shaped to broadcast over the output.
  Tensor along_channels(const Tensor& vector) const;

  /// Both tensors are widened to one dtype.
  Sum sum(const Tensor& input, const Tensor& weight) const;

  /// Whether any tap may fall outside the input, or between its elements.
  bool has_idle_taps() const;

 private:
  /// Where a tap of an output position reads within its dim, or -1.
  int64_t source(const Window& window, int64_t position, int64_t tap) const;

  /// For each tap, where each of `count` output positions reads within a channel, or -1.
  std::vector<int32_t> sources(int64_t first, int64_t count) const;

  template <class T>
  void convolve(const Tensor& input, const Tensor& filters, Tensor& output) const;

  bool transposed_;
  int64_t groups_;
  int64_t taps_ = 1;
  std::vector<Window> windows_;
  Shape output_shape_;
};

}  // namespace opgauge::reference
