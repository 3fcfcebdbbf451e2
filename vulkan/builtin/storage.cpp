#include "vulkan/builtin/storage.h"

#include <algorithm>
#include <cstring>

#include "cases/poison.h"
#include "vulkan/builtin/parameters.h"
#include "vulkan/builtin/view.h"

namespace opgauge::builtin {
namespace {

/// A texture's elements as [outer, packed, inner]. Its texels are [outer, packed / 4, inner].
struct PackedShape {
  explicit PackedShape(const Storage& storage) : packed(storage.sizes[storage.packed_axis]) {
    for (size_t axis = 0; axis < storage.packed_axis; ++axis) inner *= storage.sizes[axis];
    outer = storage.quad_count / (divide_up(packed, 4) * inner);
  }

  int64_t packed;
  int64_t inner = 1;
  int64_t outer;
};

/// Calls `visit(element, lane)` for the position of each element and that of its lane.
template <class Visit>
void for_each_lane(const PackedShape shape, Visit visit) {
  const auto [packed, inner, outer] = shape;
  for (int64_t block = 0; block < outer; ++block) {
    const int64_t elements = block * packed * inner;
    const int64_t lanes = block * round_up(packed, 4) * inner;
    if (inner == 1) {
      for (int64_t i = 0; i < packed; ++i) visit(elements + i, lanes + i);
      continue;
    }
    int64_t row = 0;
    for (; row + 4 <= packed; row += 4) {
      const int64_t element = elements + row * inner;
      const int64_t lane = lanes + row * inner;
      for (int64_t i = 0; i < inner; ++i) {
        visit(element + i, lane + 4 * i);
        visit(element + inner + i, lane + 4 * i + 1);
        visit(element + 2 * inner + i, lane + 4 * i + 2);
        visit(element + 3 * inner + i, lane + 4 * i + 3);
      }
    }
    for (; row < packed; ++row) {
      const int64_t lane = lanes + row / 4 * 4 * inner + row % 4;
      for (int64_t i = 0; i < inner; ++i) visit(elements + row * inner + i, lane + 4 * i);
    }
  }
}

void poison_last_texels(const PackedShape& shape, uint32_t poison, uint32_t* lanes) {
  if (shape.packed % 4 == 0) return;
  const int64_t block_lanes = round_up(shape.packed, 4) * shape.inner;
  for (int64_t block = 1; block <= shape.outer; ++block) {
    std::fill_n(lanes + block * block_lanes - 4 * shape.inner, 4 * shape.inner, poison);
  }
}

/// Calls `visitor` with a zero of the unsigned type that is as wide as `dtype`.
template <class Visitor>
void visit_width(DType dtype, Visitor visitor) {
  const size_t size = size_of(dtype);
  if (size == 1) visitor(uint8_t{});
  if (size == 2) visitor(uint16_t{});
  if (size == 4) visitor(uint32_t{});
  if (size == 8) visitor(uint64_t{});
}

void pack_buffer(const Tensor& tensor, const Storage& storage, uint32_t poison, uint32_t* words) {
  const std::span<const std::byte> bytes = tensor.bytes();
  std::fill_n(words, kGuardBytes / 4, poison);
  std::fill(words + (kGuardBytes + bytes.size()) / 4, words + storage.total_bytes() / 4, poison);
  std::ranges::copy(bytes, reinterpret_cast<std::byte*>(words) + kGuardBytes);
}

}  // namespace

Storage::Storage(const TensorType& type, Layout layout)
    : dtype(type.dtype), is_texture(layout != Layout::Buffer) {
  int64_t batch = 1;
  if (is_texture) {
    std::copy_n(type.shape.rbegin(), std::min<int64_t>(type.rank(), 3), sizes.begin());
    batch = count_between(type.shape, 0, type.rank() - 3);
    packed_axis = static_cast<size_t>(layout) - static_cast<size_t>(Layout::WidthPacked);
  } else {
    sizes[0] = type.count();
  }
  quads = sizes;
  quads[packed_axis] = divide_up(sizes[packed_axis], 4);
  slices_per_batch = quads[2];
  quads[2] *= batch;
  quad_count = quads[0] * quads[1] * quads[2];
}

Extent Storage::high_plane_offset() const {
  Extent offset{};
  const auto shortest = std::ranges::min_element(quads) - quads.begin();
  if (planes() == 2) offset[shortest] = quads[shortest];
  return offset;
}

Extent Storage::image_extent() const {
  const Extent offset = high_plane_offset();
  return {quads[0] + offset[0], quads[1] + offset[1], quads[2] + offset[2]};
}

int64_t Storage::data_bytes() const {
  return quad_count * (is_texture ? planes() * kTexelBytes : 4 * size_of(dtype));
}

void pack(const Tensor& tensor, const Storage& storage, std::byte* staged) {
  const uint32_t poison = repeated_word(padding_poison(storage.dtype), storage);
  auto* const low = reinterpret_cast<uint32_t*>(staged);
  if (!storage.is_texture) return pack_buffer(tensor, storage, poison, low);

  const PackedShape shape(storage);
  uint32_t* const high = low + 4 * storage.quad_count;
  poison_last_texels(shape, poison, low);
  if (storage.planes() == 2) poison_last_texels(shape, poison, high);
  visit_width(storage.dtype, [&]<class T>(T) {
    const T* const elements = tensor.elements<T>().data();
    for_each_lane(shape, [=](int64_t element, int64_t lane) {
      low[lane] = static_cast<uint32_t>(elements[element]);
      if constexpr (sizeof(T) == 8) high[lane] = elements[element] >> 32;
    });
  });
}

void unpack(const std::byte* staged, const Storage& storage, Tensor& tensor) {
  if (!storage.is_texture) {
    std::copy_n(staged, tensor.bytes().size(), tensor.bytes().data());
    return;
  }
  const auto* const low = reinterpret_cast<const uint32_t*>(staged);
  const uint32_t* const high = low + 4 * storage.quad_count;
  visit_width(storage.dtype, [&]<class T>(T) {
    T* const elements = tensor.elements<T>().data();
    for_each_lane(PackedShape(storage), [=](int64_t element, int64_t lane) {
      elements[element] = static_cast<T>(low[lane]);
      if constexpr (sizeof(T) == 8) elements[element] |= T{high[lane]} << 32;
    });
  });
}

uint32_t repeated_word(uint64_t element, const Storage& storage) {
  const auto word = static_cast<uint32_t>(element);
  if (storage.is_texture || size_of(storage.dtype) >= 4) return word;
  return word * (size_of(storage.dtype) == 1 ? 0x01010101 : 0x00010001);
}

}  // namespace opgauge::builtin
