#include "cases/number_line.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "cases/half.h"

namespace opgauge {
namespace {

template <class Bits>
Bits step_float_bits(Bits bits, int direction) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  if (bits == 0 || bits == kSign) return direction > 0 ? 1 : kSign + 1;
  return static_cast<Bits>((bits & kSign) != 0 ? bits - direction : bits + direction);
}

}  // namespace

Interval finite_range(DType dtype) {
  if (dtype == DType::Bool) return {0, 1};
  return visit_storage(dtype, []<class T>(T) -> Interval {
    if constexpr (std::is_same_v<T, Half>) {
      return {-kLargestHalf, kLargestHalf};
    } else if constexpr (std::is_same_v<T, int64_t>) {
      return {-0x1p63, 0x1.fffffffffffffp62};
    } else {
      return {std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()};
    }
  });
}

double smallest_normal(DType dtype) {
  if (!is_floating(dtype)) return 1;
  return dtype == DType::Float16 ? kSmallestNormalHalf : std::numeric_limits<float>::min();
}

Interval values_within(double low, double high, DType dtype) {
  if (!is_floating(dtype)) {
    const Interval range = finite_range(dtype);
    const double below_high = std::floor(std::nextafter(high, -HUGE_VAL));
    return {std::max(std::ceil(low), range.least), std::min(below_high, range.most)};
  }
  const double least = nearest_value(low, dtype);
  const double most = nearest_value(high, dtype);
  return {least < low ? next_value(least, 1, dtype) : least,
          most >= high ? next_value(most, -1, dtype) : most};
}

double nearest_value(double value, DType dtype) {
  if (dtype == DType::Bool) return value != 0 ? 1 : 0;
  if (!std::isfinite(value)) return value;
  const Interval range = finite_range(dtype);
  value = std::clamp(value, range.least, range.most);
  if (!is_floating(dtype)) return std::round(value);
  const auto single = static_cast<float>(value);
  return dtype == DType::Float16 ? to_float(to_half(single)) : single;
}

double next_value(double value, int direction, DType dtype) {
  const auto single = static_cast<float>(value);
  if (dtype == DType::Float16) return to_float({step_float_bits(to_half(single).bits, direction)});
  return std::bit_cast<float>(step_float_bits(std::bit_cast<uint32_t>(single), direction));
}

Tensor rounded_list(std::span<const double> values, DType dtype) {
  Tensor reals(DType::Float64, {std::ssize(values)});
  std::ranges::transform(values, reals.elements<double>().begin(),
                         [dtype](double value) { return nearest_value(value, dtype); });
  Tensor list = reals.to(dtype);
  if (dtype != DType::Int64) return list;
  // The two ends of int64 do not survive the way through a double.
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] >= 0x1p63) list.elements<int64_t>()[i] = std::numeric_limits<int64_t>::max();
    if (values[i] <= -0x1p63) list.elements<int64_t>()[i] = std::numeric_limits<int64_t>::min();
  }
  return list;
}

}  // namespace opgauge
