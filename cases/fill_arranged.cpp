// The fills that arrange a set of values: in turn, at random or shuffled.
#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "cases/fill_kinds.h"
#include "cases/number_line.h"

namespace opgauge::fills {
namespace {

/// Element i is the one of `values` at `position_of(i)`.
template <class PositionOf>
Tensor pick_from(const Tensor& values, const TensorType& type, PositionOf position_of) {
  Tensor tensor(type);
  visit_storage(type.dtype, [&]<class T>(T) {
    const std::span<T> elements = tensor.elements<T>();
    for (size_t i = 0; i < elements.size(); ++i) elements[i] = values.elements<T>()[position_of(i)];
  });
  return tensor;
}

Tensor in_turn(const Tensor& values, const TensorType& type) {
  const auto count = static_cast<uint32_t>(values.count());
  return pick_from(values, type, [count](size_t i) { return static_cast<uint32_t>(i) % count; });
}

/// The default fill, with `count` elements at random places taken in turn from `values`.
Tensor scatter_among_ordinary(const Request& request, const Tensor& values, int64_t count) {
  Tensor tensor = ordinary(request);
  const RandomStream random = request.random.next_branch();
  const std::vector<uint32_t> places = random.shuffled(tensor.count());
  const int64_t start = random.next_branch().words(1)[0];
  visit_storage(tensor.dtype(), [&]<class T>(T) {
    for (int64_t i = 0; i < std::min(count, tensor.count()); ++i) {
      tensor.elements<T>()[places[i]] = values.elements<T>()[(start + i) % values.count()];
    }
  });
  return tensor;
}

/// Spaces the magnitudes evenly among the bit patterns of [1/8, 8), or of a wider range where that
/// has too few. Each lies at random within its own step, so that two tensors differ as well.
template <class Bits, int kMantissaBits>
Tensor distinct_floats(const Request& request) {
  constexpr uint32_t kSign = 1U << (8 * sizeof(Bits) - 1);
  constexpr uint32_t kOctave = 1U << kMantissaBits;
  constexpr uint32_t kNormalPatterns = kSign - 2 * kOctave;
  Tensor tensor(request.type);
  const std::span<Bits> elements = tensor.elements<Bits>();
  const auto steps = std::min(static_cast<uint32_t>(elements.size() / 2 + 1), kNormalPatterns);
  const uint32_t patterns = std::max(6 * kOctave, steps);
  const uint32_t first = std::max(kSign / 2 - patterns / 2, 2 * kOctave) - kOctave;
  const uint32_t step = patterns / steps;

  const std::vector<uint32_t> order = request.random.shuffled(elements.size());
  const std::vector<uint32_t> words = request.random.next_branch().words(elements.size() + 1);
  for (size_t i = 0; i < elements.size(); ++i) {
    const uint32_t rank = order[i] + words.back() % 2;
    const uint32_t bits = first + rank / 2 % steps * step + word_below(words[i], step);
    elements[i] = static_cast<Bits>(bits | (rank % 2 * kSign));
  }
  return tensor;
}

/// Consecutive magnitudes from a random start, so that two tensors differ as well.
Tensor distinct_integers(const Request& request) {
  const Interval range = finite_range(request.type.dtype);
  const auto most = static_cast<uint32_t>(std::min(range.most, 0x1p30));
  const std::vector<uint32_t> order = request.random.shuffled(request.type.count());
  const uint32_t start = word_below(request.random.next_branch().words(1)[0], 2000);
  Tensor tensor(DType::Int32, request.type.shape);
  std::ranges::transform(order, tensor.elements<int32_t>().begin(), [&](uint32_t rank) {
    rank += start;
    if (request.type.dtype == DType::Bool) return static_cast<int32_t>(rank % 2);
    if (range.least == 0) return static_cast<int32_t>(1 + rank % most);
    return static_cast<int32_t>(1 + rank / 2 % most) * (rank % 2 == 0 ? 1 : -1);
  });
  return tensor.to(request.type.dtype);
}

/// The start of a shuffle of [0, choices). It notes only what has moved, as `choices` may be large.
void start_shuffle(uint32_t choices, std::span<const uint32_t> words, int32_t* target) {
  std::unordered_map<uint32_t, uint32_t> moved;
  for (uint32_t i = 0; i < words.size(); ++i) {
    const uint32_t other = i + word_below(words[i], choices - i);
    uint32_t& here = moved.try_emplace(i, i).first->second;
    std::swap(here, moved.try_emplace(other, other).first->second);
    target[i] = static_cast<int32_t>(here);
  }
}

double neighbour(double value, int direction, DType dtype) {
  if (!is_floating(dtype)) {
    const Interval range = finite_range(dtype);
    return std::clamp(value + direction, range.least, range.most);
  }
  if (std::isnan(value) || value * direction >= finite_range(dtype).most) return value;
  const double next = next_value(value, direction, dtype);
  if (std::abs(next) >= smallest_normal(dtype)) return next;
  return value * direction < 0 ? 0 : direction * smallest_normal(dtype);
}

std::vector<double> special_values(DType dtype) {
  if (!is_floating(dtype)) return {0, 1, -1, -0x1p63, 0x1p63};
  std::vector<double> values = {std::numeric_limits<double>::quiet_NaN()};
  const double smallest = smallest_normal(dtype);
  for (const double size : {HUGE_VAL, 0.0, next_value(0, 1, dtype), next_value(smallest, -1, dtype),
                            finite_range(dtype).most}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

}  // namespace

Tensor distinct(const Request& request) {
  if (request.type.dtype == DType::Float32) return distinct_floats<uint32_t, 23>(request);
  if (request.type.dtype == DType::Float16) return distinct_floats<uint16_t, 10>(request);
  return distinct_integers(request);
}

Tensor permutation(const Request& request) {
  const auto choices = static_cast<uint32_t>(request.parameters[0]);
  Tensor tensor(DType::Int32, request.type.shape);
  const std::vector<uint32_t> words = request.random.words(tensor.count());
  for (size_t first = 0; first < words.size(); first += choices) {
    const size_t size = std::min<size_t>(choices, words.size() - first);
    start_shuffle(choices, std::span(words).subspan(first, size),
                  &tensor.elements<int32_t>()[first]);
  }
  return tensor.to(request.type.dtype);
}

Tensor choice(const Request& request) {
  const std::vector<uint32_t> words = request.random.words(request.type.count());
  return pick_from(rounded_list(request.parameters, request.type.dtype), request.type,
                   [&](size_t i) { return word_below(words[i], request.parameters.size()); });
}

Tensor cycle(const Request& request) {
  return in_turn(rounded_list(request.parameters, request.type.dtype), request.type);
}

Tensor around(const Request& request) {
  const DType dtype = request.type.dtype;
  std::vector<double> values;
  for (const double parameter : request.parameters) {
    const double value = nearest_value(parameter, dtype);
    values.insert(values.end(), {neighbour(value, -1, dtype), value, neighbour(value, 1, dtype)});
  }
  return in_turn(rounded_list(values, dtype), request.type);
}

Tensor bit_patterns(const Request& request) {
  Tensor tensor(request.type);
  auto pattern = static_cast<uint32_t>(request.parameters[0]);
  if (tensor.dtype() == DType::Float16) {
    for (uint16_t& bits : tensor.elements<uint16_t>()) bits = static_cast<uint16_t>(pattern++);
  } else {
    for (uint32_t& bits : tensor.elements<uint32_t>()) bits = pattern++;
  }
  return tensor;
}

Tensor special(const Request& request) {
  const Tensor values = rounded_list(special_values(request.type.dtype), request.type.dtype);
  // A quarter of the elements; in a small tensor up to three quarters, so that all values appear.
  const int64_t quarter = request.type.count() / 4;
  return scatter_among_ordinary(
      request, values, std::clamp(values.count(), quarter, request.type.count() - quarter));
}

Tensor sprinkle(const Request& request) {
  const Tensor values = rounded_list(request.parameters.subspan(1), request.type.dtype);
  const double count =
      std::round(request.parameters[0] * static_cast<double>(request.type.count()));
  return scatter_among_ordinary(request, values, static_cast<int64_t>(std::max(count, 1.0)));
}

}  // namespace opgauge::fills
