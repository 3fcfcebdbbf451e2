// Where a tensor's elements lie on the device, and the host's copy in that arrangement.
// shaders/tensor.glsl is the device's half.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cases/layout.h"
#include "cases/tensor.h"

namespace opgauge::builtin {

/// On each side of a buffer's elements.
inline constexpr int64_t kGuardBytes = 256;

/// Every texture has four 32-bit lanes, whatever its dtype, so that one pipeline serves all.
inline constexpr int64_t kTexelBytes = 16;

/// Width, height and depth.
using Extent = std::array<int64_t, 3>;

/// Elements come in quads: a texel, or four neighbours in a buffer.
struct Storage {
  Storage(const TensorType& type, Layout layout);

  /// A texture of int64 holds the low words, and beside them a second plane with the high words.
  int64_t planes() const { return is_texture && dtype == DType::Int64 ? 2 : 1; }
  Extent high_plane_offset() const;
  Extent image_extent() const;

  /// Without guards.
  int64_t data_bytes() const;

  /// With guards, which only buffers have.
  int64_t total_bytes() const { return data_bytes() + (is_texture ? 0 : 2 * kGuardBytes); }

  DType dtype;
  bool is_texture;

  /// Width, height and channels, in elements. A buffer is one row.
  Extent sizes{1, 1, 1};
  size_t packed_axis = 0;

  /// The same in quads, with the batch folded into the depth.
  Extent quads{};
  int64_t slices_per_batch = 1;
  int64_t quad_count = 0;
};

/// Fills `staged`, of `total_bytes`, with the elements and with poison in all lanes and guards.
void pack(const Tensor& tensor, const Storage& storage, std::byte* staged);

/// Reads `data_bytes` of `staged` into `tensor`.
void unpack(const std::byte* staged, const Storage& storage, Tensor& tensor);

/// One word of a buffer, or one lane of a texel, that is full of elements with these bits.
uint32_t repeated_word(uint64_t element, const Storage& storage);

}  // namespace opgauge::builtin
