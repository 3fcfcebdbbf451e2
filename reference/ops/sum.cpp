#include "reference/ops/sum.h"

#include <algorithm>
#include <bit>
#include <span>
#include <type_traits>
#include <vector>

#include "reference/ops/arrays.h"
#include "reference/ops/dims.h"
#include "reference/ops/operands.h"

namespace opgauge::reference {
namespace {

constexpr double kGrainOfZero = 0x1p60;

template <class Visitor>
decltype(auto) visit_real(const Tensor& tensor, Visitor visitor) {
  return tensor.dtype() == DType::Float32 ? visitor(float{}) : visitor(double{});
}

Tensor magnitudes_of(const Tensor& tensor) {
  Tensor result(tensor.type());
  visit_real(tensor, [&]<class T>(T) { writable_array<T>(result) = array_of<T>(tensor).abs(); });
  return result;
}

/// Gives up, with zero, once the elements span more bits than a float32 has.
double common_grain(const Tensor& tensor) {
  return visit_real(tensor, [&]<class T>(T) {
    double grain = kGrainOfZero;
    double largest = 0;
    for (const double element : tensor.elements<T>()) {
      grain = std::min(grain, grain_of(element));
      largest = std::max(largest, std::abs(element));
      if (largest > grain * kFloat32Arithmetic.exact_integers) return 0.0;
    }
    return grain;
  });
}

/// Whether most of the first elements differ in their leading bits. Adding like terms rounds the
/// same way each time.
bool is_varied(const Tensor& tensor) {
  constexpr int64_t kSamples = 64;
  constexpr int kTrailingBits = 16;
  std::vector<uint32_t> leading(std::min(kSamples, tensor.count()));
  for (int64_t i = 0; i < std::ssize(leading); ++i) {
    leading[i] = std::bit_cast<uint32_t>(static_cast<float>(tensor.number_at(i))) >> kTrailingBits;
  }
  std::ranges::sort(leading);
  const auto repeats = leading.end() - std::unique(leading.begin(), leading.end());
  return 2 * repeats < std::ssize(leading);
}

template <class Operation>
Tensor combine_broadcast(const Tensor& left, const Tensor& right, Operation operation) {
  const Shape shape = broadcast_shapes(left.shape(), right.shape());
  const Tensor first = broadcast_to(left, shape);
  const Tensor second = broadcast_to(right, shape);
  // A bias or a factor has just been copied out to this size, and the copy can take the result.
  Tensor result = right.count() < second.count() ? second : Tensor(left.dtype(), shape);
  visit_widened(result.dtype(), [&]<class T>(T) {
    std::ranges::transform(first.elements<T>(), second.elements<T>(), result.elements<T>().begin(),
                           operation);
  });
  return result;
}

/// Integers divide with their sign, toward zero.
template <class T>
T signed_quotient(T dividend, T divisor) {
  if constexpr (std::is_integral_v<T>) {
    const auto by = static_cast<int64_t>(divisor);
    return by == -1 ? -dividend : static_cast<T>(static_cast<int64_t>(dividend) / by);
  } else {
    return dividend / divisor;
  }
}

}  // namespace

double grain_of(double value) {
  if (value == 0) return kGrainOfZero;
  if (!std::isfinite(value)) return 0;
  constexpr uint64_t kFraction = (uint64_t{1} << 52) - 1;
  const double size = std::abs(value);
  const auto bits = std::bit_cast<uint64_t>(size);
  return (bits & kFraction) == 0 ? size : size - std::bit_cast<double>(bits & (bits - 1));
}

bool all_finite(const Tensor& tensor) {
  return !is_floating(tensor.dtype()) ||
         visit_real(tensor, [&]<class T>(T) { return array_of<T>(tensor).allFinite(); });
}

void leave_nans_open(Estimate& estimate) {
  const std::span<float> bound = estimate.bound.elements<float>();
  for (int64_t i = 0; i < std::ssize(bound); ++i) {
    if (std::isnan(estimate.value.number_at(i))) bound[i] = kAnyValue;
  }
}

Sum::Sum(const Tensor& term) : Sum([](const Tensor& same) { return same; }, term, 1) {}

Sum::Sum(const Linear& add_up, const Tensor& terms, int64_t count)
    : value_(add_up(terms)), count_(count) {
  if (!is_floating(value_.dtype())) return;
  magnitude_ = add_up(magnitudes_of(terms));
  grain_ = common_grain(terms);
  varied_ = is_varied(terms);
}

Sum::Sum(const Bilinear& add_up, const Tensor& left, const Tensor& right, int64_t count)
    : value_(add_up(left, right)), count_(count) {
  if (!is_floating(value_.dtype())) return;
  magnitude_ = add_up(magnitudes_of(left), magnitudes_of(right));
  grain_ = common_grain(left);
  if (grain_ > 0) grain_ *= common_grain(right);
  varied_ = is_varied(left) || is_varied(right);
}

Sum& Sum::scale(const Tensor& factors) {
  value_ = combine_broadcast(value_, factors, std::multiplies());
  if (!magnitude_) return *this;
  magnitude_ = combine_broadcast(magnitude_, magnitudes_of(factors), std::multiplies());
  grain_ *= common_grain(factors);
  return allow_ulps(1);
}

Sum& Sum::scale(double factor) {
  if (factor == 1) return *this;
  // The factor itself is rounded to the nearest float.
  return scale(scalar_of(factor, value_.dtype())).allow_ulps(0.5F);
}

Sum& Sum::divide(const Tensor& divisors) {
  const auto quotient = [](auto left, auto right) { return signed_quotient(left, right); };
  value_ = combine_broadcast(value_, divisors, quotient);
  if (magnitude_) magnitude_ = combine_broadcast(magnitude_, magnitudes_of(divisors), quotient);
  divided_ = true;
  return inexact();
}

Sum& Sum::add(const Sum& other) {
  value_ = combine_broadcast(value_, other.value_, std::plus());
  if (magnitude_) magnitude_ = combine_broadcast(magnitude_, other.magnitude_, std::plus());
  count_ += other.count_;
  grain_ = std::min(grain_, other.grain_);
  scaling_ulps_ = std::max(scaling_ulps_, other.scaling_ulps_);
  divided_ = divided_ || other.divided_;
  return *this;
}

Sum& Sum::allow_ulps(float count) {
  scaling_ulps_ += count;
  return *this;
}

Sum& Sum::inexact() {
  grain_ = 0;
  return *this;
}

Estimate Sum::estimate(const Call& call, size_t output) const {
  const TensorType& type = call.output(output);
  if (!magnitude_) return {value_.to(type.dtype).reshaped(type.shape)};

  const Precision& precision = call.precision();
  const float relative =
      (divided_ ? precision.mean(count_) : precision.sum(count_)) + precision.ulps(scaling_ulps_);
  const float flushed = precision.smallest_normal * static_cast<float>(count_);
  const double exact_below =
      grain_ >= precision.smallest_normal ? grain_ * precision.exact_integers : 0;

  Estimate result{value_.reshaped(type.shape), Tensor(DType::Float32, type.shape)};
  visit_real(value_, [&]<class T>(T) {
    const auto value = array_of<T>(value_);
    const auto magnitude = array_of<T>(magnitude_);
    auto bound = writable_array<float>(result.bound);
    for (int64_t i = 0; i < bound.size(); ++i) {
      const auto size = static_cast<float>(magnitude[i]);
      bound[i] = size < exact_below ? 0 : bound_or_open<T>(value[i], relative * size + flushed);
    }
  });
  // Only the additions' share of the bound averages out: a factor errs alike everywhere.
  if (varied_) result.spread = 1 - (1 - spread_of_sum(count_)) * precision.sum(count_) / relative;
  return result;
}

}  // namespace opgauge::reference
