// The fills that draw each element from a distribution. They work a chunk at a time, in loops that
// vectorise: random words, then reals, then the dtype.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "cases/fill_kinds.h"
#include "cases/half.h"
#include "cases/number_line.h"
#include "cases/portable_math.h"

namespace opgauge::fills {
namespace {

constexpr size_t kChunk = 512;

/// The middle of one of 2^32 equal parts of (0, 1). SSE2 converts only signed words.
double unit_of(uint32_t word) { return static_cast<int32_t>(word) * 0x1p-32 + (0.5 + 0x1p-33); }

/// Drivers may flush subnormals, so they are drawn only from a range that holds little else.
float least_magnitude(Interval range, DType dtype) {
  const double smallest = smallest_normal(dtype);
  return std::max(-range.least, range.most) > 16 * smallest ? static_cast<float>(smallest) : 0;
}

template <class T>
void store_floats(std::span<const double> reals, Interval range, T* __restrict target) {
  const auto least = static_cast<float>(range.least);
  const auto most = static_cast<float>(range.most);
  const float floor = least_magnitude(range, kDTypeOf<T>);
  for (size_t i = 0; i < reals.size(); ++i) {
    const auto drawn = static_cast<float>(reals[i]);
    const float lifted = std::copysign(std::max(std::abs(drawn), drawn == 0 ? 0 : floor), drawn);
    const float value = std::min(std::max(lifted, least), most);
    if constexpr (std::is_same_v<T, Half>) {
      target[i] = to_half(value);
    } else {
      target[i] = value;
    }
  }
}

template <class T>
void store_integers(std::span<const double> reals, Interval range, T* __restrict target) {
  for (size_t i = 0; i < reals.size(); ++i) {
    target[i] = static_cast<T>(std::min(std::max(reals[i], range.least), range.most));
  }
}

void store_chunk(std::span<const double> reals, Interval range, Tensor& tensor, size_t first) {
  visit_storage(tensor.dtype(), [&]<class T>(T) {
    T* const target = tensor.elements<T>().data() + first;
    if constexpr (std::is_integral_v<T>) {
      store_integers(reals, range, target);
    } else {
      store_floats(reals, range, target);
    }
  });
}

/// Each element is `value_of` a random word, kept within `range`. Integers round toward zero.
template <class ValueOf>
Tensor draw(const Request& request, Interval range, ValueOf value_of) {
  Tensor tensor(request.type);
  const auto count = static_cast<size_t>(tensor.count());
  std::array<uint32_t, kChunk> words;
  std::array<double, kChunk> reals;
  for (size_t first = 0; first < count; first += kChunk) {
    const size_t size = std::min(kChunk, count - first);
    const size_t blocks = (size + RandomStream::kBlock - 1) / RandomStream::kBlock;
    request.random.fill(first, std::span(words).first(blocks * RandomStream::kBlock));
    for (size_t i = 0; i < size; ++i) reals[i] = value_of(words[i]);
    store_chunk(std::span(reals).first(size), range, tensor, first);
  }
  return tensor;
}

/// The whole numbers of `whole`, times `step`.
Tensor draw_steps(const Request& request, Interval range, Interval whole, double step) {
  const double choices = whole.most - whole.least + 1;
  if (choices >= 0x1p31) {
    return draw(request, range, [=](uint32_t word) {
      return step * (whole.least + std::floor(unit_of(word) * choices));
    });
  }
  return draw(request, range, [=](uint32_t word) {
    return step * (whole.least + static_cast<int32_t>(unit_of(word) * choices));
  });
}

Tensor random_bits(const Request& request) {
  Tensor tensor(request.type);
  const std::span<std::byte> bytes = tensor.bytes();
  const std::vector<uint32_t> words = request.random.words(bytes.size() / 4 + 1);
  std::memcpy(bytes.data(), words.data(), bytes.size());
  return tensor;
}

/// For a range of more integers than a word can choose among.
Tensor draw_long_integers(const Request& request, Interval range) {
  Tensor tensor = random_bits(request);
  const auto least = static_cast<uint64_t>(static_cast<int64_t>(range.least));
  const uint64_t choices = static_cast<uint64_t>(static_cast<int64_t>(range.most)) - least + 1;
  for (uint64_t& bits : tensor.elements<uint64_t>()) bits = least + bits % choices;
  return tensor;
}

Tensor with_random_signs(Tensor tensor, const RandomStream& random) {
  if (finite_range(tensor.dtype()).least == 0) return tensor;
  const std::vector<uint32_t> words = random.next_branch().words(tensor.count() / 32 + 1);
  visit_storage(tensor.dtype(), [&]<class T>(T) {
    const std::span<T> elements = tensor.elements<T>();
    for (size_t i = 0; i < elements.size(); ++i) {
      const auto negate = static_cast<int>((words[i / 32] >> (i % 32)) & 1);
      if constexpr (std::is_same_v<T, Half>) {
        elements[i].bits ^= negate << 15;
      } else {
        elements[i] *= static_cast<T>(1 - 2 * negate);
      }
    }
  });
  return tensor;
}

/// Keeps each element's sign and mantissa, and spreads the exponents over the normal ones.
template <class Bits, int kMantissaBits>
void draw_normal_exponents(Tensor& tensor, const RandomStream& random) {
  constexpr uint32_t kAllOnes = (1U << (8 * sizeof(Bits) - 1 - kMantissaBits)) - 1;
  const std::span<Bits> elements = tensor.elements<Bits>();
  const std::vector<uint32_t> words = random.next_branch().words(elements.size());
  for (size_t i = 0; i < elements.size(); ++i) {
    const uint32_t exponent = 1 + word_below(words[i], kAllOnes - 1);
    elements[i] = (elements[i] & ~(kAllOnes << kMantissaBits)) | (exponent << kMantissaBits);
  }
}

Interval requested_range(const Request& request) {
  return values_within(request.parameters[0], request.parameters[1], request.type.dtype);
}

}  // namespace

Tensor ordinary(const Request& request) {
  const double reach = is_floating(request.type.dtype) ? 4 : 100;
  return uniform({std::array{-reach, reach}, request.type, request.random});
}

Tensor uniform(const Request& request) {
  if (!is_floating(request.type.dtype)) return integers(request);
  const Interval range = requested_range(request);
  const double width = range.most - range.least;
  return draw(request, range, [=](uint32_t word) { return range.least + width * unit_of(word); });
}

Tensor normal(const Request& request) {
  const double mean = request.parameters[0];
  const double deviation = request.parameters[1];
  const double rounding = is_floating(request.type.dtype) ? 0 : 0.5;
  return draw(request, finite_range(request.type.dtype), [=](uint32_t word) {
    const double value = mean + deviation * portable_normal_quantile(unit_of(word));
    return value + std::copysign(rounding, value);
  });
}

Tensor integers(const Request& request) {
  const Interval range = requested_range(request);
  const Interval whole{std::ceil(range.least) + 0.0, std::floor(range.most)};
  if (request.type.dtype == DType::Int64 && whole.most - whole.least >= 0x1p31) {
    return draw_long_integers(request, whole);
  }
  return draw_steps(request, whole, whole, 1);
}

Tensor multiples(const Request& request) {
  const Interval whole = values_within(request.parameters[1], request.parameters[2], DType::Int64);
  return draw_steps(request, finite_range(request.type.dtype), whole, request.parameters[0]);
}

Tensor magnitude(const Request& request) {
  return with_random_signs(uniform(request), request.random);
}

Tensor wide(const Request& request) {
  return with_random_signs(wide_positive(request), request.random);
}

Tensor wide_positive(const Request& request) {
  Interval range = requested_range(request);
  const double smallest = smallest_normal(request.type.dtype);
  if (range.most >= smallest) range.least = std::max(range.least, smallest);
  const double first = portable_log2(range.least);
  const double last = portable_log2(range.most + (is_floating(request.type.dtype) ? 0 : 1));
  return draw(request, range,
              [=](uint32_t word) { return portable_exp2(first + (last - first) * unit_of(word)); });
}

Tensor full_range(const Request& request) {
  const DType dtype = request.type.dtype;
  if (dtype == DType::Bool) return ordinary(request);
  Tensor tensor = random_bits(request);
  if (dtype == DType::Float32) draw_normal_exponents<uint32_t, 23>(tensor, request.random);
  if (dtype == DType::Float16) draw_normal_exponents<uint16_t, 10>(tensor, request.random);
  return tensor;
}

}  // namespace opgauge::fills
