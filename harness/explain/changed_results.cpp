// Hypotheses in which the right result was computed, and then something happened to it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <set>

#include <fmt/core.h>

#include "cases/half.h"
#include "cases/number_line.h"
#include "cases/poison.h"
#include "harness/explain/evidence.h"

namespace opgauge {
namespace {

/// It must not decrease.
using Distortion = std::function<double(double)>;

/// So many low bits that are zero, over all the values, are no accident.
constexpr size_t kTellingZeroBits = 12;

int precision_of(DType dtype) {
  return dtype == DType::Float16 ? 11 : dtype == DType::Float32 ? 24 : 53;
}

int significant_bits(double number) {
  if (number == 0 || !std::isfinite(number)) return 0;
  return 53 - std::min(52, std::countr_zero(std::bit_cast<uint64_t>(number)));
}

/// Whether the element is what `distort` makes of some value within the bound.
bool comes_of(const Evidence& evidence, int64_t flat, const Distortion& distort) {
  const double actual = evidence.actual.number_at(flat);
  const double right = evidence.exact.value.number_at(flat);
  const double stated = evidence.exact.bound ? evidence.exact.bound.number_at(flat) : 0;
  const double bound = std::isfinite(stated) ? std::max(stated, 0.0) : 0;
  return same_number(distort(actual), actual) &&
         (std::isnan(right) ? std::isnan(actual)
                            : distort(right - bound) <= actual && actual <= distort(right + bound));
}

bool all_come_of(const Evidence& evidence, const Distortion& distort) {
  return std::ranges::all_of(evidence.deviating,
                             [&](int64_t flat) { return comes_of(evidence, flat, distort); });
}

std::string text_of(double value, const Evidence& evidence) {
  return is_floating(evidence.actual.dtype()) ? fmt::format("{}", static_cast<float>(value))
                                              : fmt::format("{}", value);
}

void claim(const Evidence& evidence, Causes& causes, Cause cause, std::string_view words) {
  causes.push_back({cause, fmt::format("{}: that reproduces all {} values that deviate", words,
                                       evidence.deviating.size())});
}

/// True if the values have fewer bits than they should, and that explains them.
bool try_lost_bits(const Evidence& evidence, Causes& causes) {
  int bits = 1;
  int bits_due = 1;
  std::set<double> different;
  for (const int64_t flat : evidence.deviating) {
    const double actual = evidence.actual.number_at(flat);
    bits = std::max(bits, significant_bits(actual));
    bits_due = std::max(bits_due, significant_bits(evidence.exact.value.number_at(flat)));
    if (different.size() < kTellingZeroBits && actual != 0) different.insert(actual);
  }
  const DType dtype = evidence.actual.dtype();
  const int lost = std::min(bits_due, precision_of(dtype)) - bits;
  const bool is_telling =
      bits > 3 ? lost * different.size() >= kTellingZeroBits : different.size() > 4;
  if (lost <= 0 || (!is_telling && (evidence.degree == Degree::Rounding || bits < 8))) return false;

  if (dtype == DType::Float32 && all_come_of(evidence, rounded_to_half)) {
    claim(evidence, causes, Cause::Float16Arithmetic, "the result is rounded to float16");
  } else if (all_come_of(evidence, [=](double x) { return cut_to_bits(x, bits); })) {
    claim(evidence, causes, Cause::Truncation,
          fmt::format("the result is cut to {} significant bits", bits));
  } else if (all_come_of(evidence, [=](double x) { return rounded_to_bits(x, bits); })) {
    claim(evidence, causes, Cause::Truncation,
          fmt::format("the result is rounded to {} significant bits", bits));
  } else if (is_floating(dtype) && all_come_of(evidence, [](double x) { return std::trunc(x); })) {
    claim(evidence, causes, Cause::Truncation, "the result is cut to a whole number");
  } else {
    return false;
  }
  return true;
}

void try_rounding_toward_zero(const Evidence& evidence, Causes& causes) {
  const DType dtype = evidence.actual.dtype();
  const auto toward_zero = [=](double x) {
    if (!std::isfinite(x)) return x;
    const double nearest = nearest_value(x, dtype);
    return std::abs(nearest) > std::abs(x) ? next_value(nearest, x > 0 ? -1 : 1, dtype) : nearest;
  };
  // In float32 the bound covers several values, so only float64's own value tells. In float16 the
  // bound must not leave room for rounding to nearest.
  size_t telling = 0;
  for (int64_t flat = 0; flat < evidence.actual.count(); ++flat) {
    const double right = evidence.exact.value.number_at(flat);
    if (dtype == DType::Float16) {
      if (!comes_of(evidence, flat, toward_zero)) return;
      telling += comes_of(evidence, flat, rounded_to_half) ? 0 : 1;
    } else {
      if (!same_number(evidence.actual.number_at(flat), toward_zero(right))) return;
      telling += same_number(toward_zero(right), static_cast<float>(right)) ? 0 : 1;
    }
  }
  if (telling >= 4) claim(evidence, causes, Cause::Truncation, "the result is rounded toward zero");
}

void try_flushed_results(const Evidence& evidence, Causes& causes) {
  for (const DType dtype : {DType::Float32, DType::Float16}) {
    const double least = smallest_normal(dtype);
    const auto is_flushed = [&](int64_t flat) {
      return evidence.actual.number_at(flat) == 0 &&
             comes_of(evidence, flat, [=](double x) { return std::abs(x) < least ? 0 : x; });
    };
    if (!std::ranges::all_of(evidence.deviating, is_flushed)) continue;
    return claim(
        evidence, causes, Cause::FlushedSubnormals,
        fmt::format("results that are subnormal in {} are flushed to zero", name_of(dtype)));
  }
}

void try_saturation(const Evidence& evidence, Causes& causes) {
  double low = -std::numeric_limits<double>::infinity();
  double high = -low;
  for (const int64_t flat : evidence.deviating) {
    const double actual = evidence.actual.number_at(flat);
    (evidence.exact.value.number_at(flat) > actual ? high : low) = actual;
  }
  const auto clamp = [=](double x) { return std::min(std::max(x, low), high); };
  if (!(low < high) || !all_come_of(evidence, clamp)) return;

  // No other value may lie past the limits, and some must lie between them.
  int64_t between = 0;
  for (int64_t flat = 0; flat < evidence.actual.count(); ++flat) {
    const double actual = evidence.actual.number_at(flat);
    if (actual < low || actual > high) return;
    between += actual > low && actual < high ? 1 : 0;
  }
  const bool is_half_range = low == -kLargestHalf || high == kLargestHalf;
  if (!is_half_range && (between == 0 || evidence.deviating.size() < 3)) return;
  claim(evidence, causes, Cause::Saturation,
        fmt::format("the result saturates at [{}, {}]", text_of(low, evidence),
                    text_of(high, evidence)));
}

void try_misread_results(const Evidence& evidence, Causes& causes) {
  const bool has_floats = is_floating(evidence.actual.dtype());
  if (evidence.actual.dtype() == DType::Float16 || size_of(evidence.actual.dtype()) == 1) return;
  const Tensor& right = evidence.reference.value;
  const Tensor misread = has_floats ? with_same_bits(right.to(DType::Int32), DType::Float32)
                                    : with_same_bits(right.to(DType::Float32), DType::Int32);
  const auto is_misread = [&](int64_t flat) {
    return misread.number_at(flat) != 0 &&
           same_number(evidence.actual.number_at(flat), misread.number_at(flat));
  };
  if (!std::ranges::all_of(evidence.deviating, is_misread)) return;
  claim(evidence, causes, Cause::WrongDType,
        has_floats ? "the result is stored as an int32's bits"
                   : "the result is stored as a float32's bits");
}

/// A NaN keeps the top of its payload through arithmetic and conversions, on most devices.
bool holds_padding_poison(const Tensor& tensor, int64_t flat) {
  const DType dtype = tensor.dtype();
  uint64_t bits = 0;
  std::ranges::copy(tensor.bytes().subspan(flat * size_of(dtype), size_of(dtype)),
                    std::as_writable_bytes(std::span(&bits, 1)).begin());
  if (!is_floating(dtype)) return bits == padding_poison(dtype);
  const auto payload = [](uint64_t of, DType in) {
    return (in == DType::Float32 ? of >> 13 : of) & 0x1FF;
  };
  return std::isnan(tensor.number_at(flat)) &&
         std::ranges::any_of(std::array{DType::Float32, DType::Float16}, [&](DType source) {
           return payload(bits, dtype) == payload(padding_poison(source), source);
         });
}

/// The median of what `measure` gives for the deviating elements, if that is a number.
template <class Measure>
std::optional<double> median_of(const Evidence& evidence, Measure measure) {
  std::vector<double> all;
  for (const int64_t flat : evidence.deviating) {
    const double each =
        measure(evidence.actual.number_at(flat), evidence.exact.value.number_at(flat));
    if (std::isfinite(each)) all.push_back(each);
  }
  if (all.empty()) return std::nullopt;
  std::ranges::nth_element(all, all.begin() + std::ssize(all) / 2);
  return all[all.size() / 2];
}

/// Tries `right * factor + offset`, with room for the roundings of that and of its fitting.
std::optional<std::string> reproduced_by_line(const Evidence& evidence, double factor,
                                              double offset) {
  const DType dtype = evidence.actual.dtype();
  const reference::Estimate& exact = evidence.exact;
  reference::Estimate line = {changed_elements(exact.value, exact.value.dtype(),
                                               [=](double x) { return x * factor + offset; }),
                              Tensor(DType::Float32, exact.value.shape())};
  const double rounding = is_floating(dtype) ? std::ldexp(1.0, 1 - precision_of(dtype)) : 0;
  for (int64_t flat = 0; flat < line.bound.count(); ++flat) {
    const double bound = exact.bound ? std::max(exact.bound.number_at(flat), 0.0) : 0;
    line.bound.elements<float>()[flat] =
        static_cast<float>(bound * std::abs(factor) +
                           rounding * (std::abs(line.value.number_at(flat)) + std::abs(offset)));
  }
  return evidence.reproduced_by(line);
}

}  // namespace

void try_changed_results(const Evidence& evidence, Causes& causes) {
  const bool has_floats = is_floating(evidence.actual.dtype());
  if (!try_lost_bits(evidence, causes) && has_floats) try_rounding_toward_zero(evidence, causes);
  if (evidence.degree == Degree::Rounding) return;
  const auto is_poison = [&](int64_t flat) { return holds_padding_poison(evidence.actual, flat); };
  if (std::ranges::all_of(evidence.deviating, is_poison)) {
    claim(evidence, causes, Cause::PaddingLeak, "the poison in unused lanes or guards leaks in");
  }
  if (has_floats) try_flushed_results(evidence, causes);
  try_saturation(evidence, causes);
  try_misread_results(evidence, causes);
}

void try_constants(const Evidence& evidence, Causes& causes) {
  // A constant is fitted to the values, so it takes a few different ones to tell.
  constexpr size_t kFewestFitted = 3;
  std::set<double> rights;
  for (const int64_t flat : evidence.deviating) {
    const double right = evidence.exact.value.number_at(flat);
    if (rights.size() < kFewestFitted && std::isfinite(right)) rights.insert(right);
  }
  if (rights.size() < kFewestFitted || evidence.degree == Degree::Rounding) return;

  const double first = evidence.actual.number_at(evidence.deviating[0]);
  const auto is_first = [&](int64_t flat) { return evidence.actual.number_at(flat) == first; };
  if (std::isfinite(first) && std::ranges::all_of(evidence.deviating, is_first)) {
    return claim(evidence, causes, Cause::ConstantValue,
                 fmt::format("{} is written, whatever the result", text_of(first, evidence)));
  }
  const auto factor = median_of(evidence, std::divides());
  if (const auto fit = factor ? reproduced_by_line(evidence, *factor, 0) : std::nullopt) {
    causes.push_back({Cause::ConstantFactor,
                      fmt::format("the result times {:.7g} reproduces {}", *factor, *fit)});
    return;
  }
  const auto offset = median_of(evidence, std::minus());
  if (const auto fit = offset ? reproduced_by_line(evidence, 1, *offset) : std::nullopt) {
    causes.push_back({Cause::ConstantOffset,
                      fmt::format("the result plus {:.7g} reproduces {}", *offset, *fit)});
  }
}

}  // namespace opgauge
