#include "cases/tensor.h"

#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

#include <fmt/format.h>

#include "cases/error.h"
#include "cases/half.h"
#include "cases/limits.h"

namespace opgauge {
namespace {

template <class To, class From>
To convert_element(From value) {
  if constexpr (std::is_same_v<From, Half>) {
    return convert_element<To>(to_float(value));
  } else if constexpr (std::is_same_v<To, Half>) {
    return to_half(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, bool>) {
    return value != 0;
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    return static_cast<To>(std::abs(value) < From{0x1p63} ? static_cast<int64_t>(value) : 0);
  } else {
    return static_cast<To>(value);
  }
}

template <class To>
void convert_elements(const Tensor& source, std::span<To> target) {
  visit_storage(source.dtype(), [&]<class From>(From) {
    const From* __restrict from = source.elements<From>().data();
    To* __restrict to = target.data();
    for (size_t i = 0; i < target.size(); ++i) to[i] = convert_element<To>(from[i]);
  });
}

}  // namespace

int64_t element_count(std::span<const int64_t> shape) {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

void check_shape(const Shape& shape) {
  require(std::ssize(shape) <= kMaxRank, "rank {} is past the limit of {}", shape.size(), kMaxRank);
  // Sizes of zero count as one, so that no product of some of the sizes can overflow either.
  double count = 1;
  for (const int64_t size : shape) {
    if (size < 0) reject("shape {} has a negative size", describe(shape));
    count *= static_cast<double>(std::max<int64_t>(size, 1));
  }
  if (count > static_cast<double>(kMaxElements)) {
    reject("shape {} is past the limit of {} elements", describe(shape), kMaxElements);
  }
}

Shape coordinates_of(int64_t flat, const Shape& shape) {
  Shape coordinates(shape.size());
  for (size_t dim = shape.size(); dim-- > 0;) {
    coordinates[dim] = flat % shape[dim];
    flat /= shape[dim];
  }
  return coordinates;
}

std::string describe(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

std::string describe(const TensorType& type) {
  return fmt::format("{}{}", name_of(type.dtype), describe(type.shape));
}

Tensor::Tensor(TensorType type)
    : type_(std::move(type)), count_(type_.count()), storage_(new std::byte[type_.byte_size()]) {}

double Tensor::number_at(int64_t flat) const {
  return visit_storage(dtype(),
                       [&]<class T>(T) { return convert_element<double>(elements<T>()[flat]); });
}

Tensor Tensor::reshaped(Shape shape) const {
  Tensor view = *this;
  view.type_.shape = std::move(shape);
  return view;
}

Tensor Tensor::to(DType dtype) const {
  if (dtype == type_.dtype) return *this;
  Tensor converted(dtype, shape());
  if (dtype == DType::Bool) {
    convert_elements(*this, converted.elements<bool>());
  } else {
    visit_storage(dtype, [&]<class To>(To) { convert_elements(*this, converted.elements<To>()); });
  }
  return converted;
}

bool Tensor::operator==(const Tensor& other) const {
  return type_ == other.type_ && count_ == other.count_ &&
         (count_ == 0 || storage_ == other.storage_ ||
          std::memcmp(storage_.get(), other.storage_.get(), bytes().size()) == 0);
}

}  // namespace opgauge
