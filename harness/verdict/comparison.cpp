#include "harness/verdict/comparison.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <unordered_set>

#include "cases/half.h"
#include "cases/poison.h"

namespace opgauge {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// Fewer errors than this, or fewer different ones, say nothing about their spread.
constexpr int64_t kFewestForStatistics = 64;
constexpr size_t kFewestDifferentErrors = 32;

/// Keeps a float16 value that is one whole step from an exact result just above a ratio of 1.
constexpr float kJustUnderOne = 1 - 0x1p-20F;

struct FloatFormat {
  float smallest_normal;
  float epsilon;
  float largest;

  /// 1 where the estimate is more precise than the format, so that either neighbour is right.
  float rounds_for_storage;
};

constexpr FloatFormat kFloat32Format = {0x1p-126F, 0x1p-23F, 0x1.fffffep127F, 0};
constexpr FloatFormat kFloat16Format = {kSmallestNormalHalf, 0x1p-10F, kLargestHalf, 1};

const FloatFormat& format_of(DType dtype) {
  return dtype == DType::Float16 ? kFloat16Format : kFloat32Format;
}

/// By value: the references of std::max and std::min keep a loop from vectorising.
inline float larger(float a, float b) { return a < b ? b : a; }
inline float smaller(float a, float b) { return b < a ? b : a; }

/// The power of two at or below `|value|`, and at least the smallest normal value.
[[gnu::always_inline]] inline float binade(float value, const FloatFormat& format) {
  const auto power = std::bit_cast<float>(std::bit_cast<uint32_t>(value) & 0x7F800000);
  return larger(power, format.smallest_normal);
}

/// For a finite value and estimate, `difference` apart. Anything else gives a ratio that is not at
/// most 1. It has no branches, so that a loop over it vectorises.
[[gnu::always_inline]] inline ElementError finite_error(float actual, float estimate,
                                                        float difference, float bound, float scale,
                                                        const FloatFormat& format) {
  const float error = std::abs(difference);
  const float power = binade(estimate, format);
  const float usable = bound < kInfinity ? larger(bound, 0) : 0;

  // A rule may tighten the bound, but not past one spacing, which any rounding may take.
  const float scaled = larger(usable * scale, smaller(usable, power * format.epsilon));

  // The step from the value to its neighbour on the estimate's side.
  const float inward = std::abs(actual) > std::abs(estimate) ? actual * kJustUnderOne : actual;
  const float step = format.rounds_for_storage * binade(inward, format) * format.epsilon;
  const float allowed = scaled + step * kJustUnderOne;
  const float excess = larger(error - step, 0);
  const float signed_excess = std::copysign(excess, estimate < 0 ? -difference : difference);
  return {.ratio = error == 0 ? 0 : error / allowed,
          .ulps = error / power / format.epsilon,
          .allowed_ulps = allowed / power / format.epsilon,
          .bound_used = scaled > 0 ? signed_excess / scaled : 0};
}

constexpr int64_t kBlockSize = 512;
using Block = std::array<float, kBlockSize>;

/// Elements `first` to `first + count` as floats, in `scratch` if they need converting.
const float* block_of(const Tensor& tensor, int64_t first, int64_t count, Block& scratch) {
  if (tensor.dtype() == DType::Float32) return tensor.elements<float>().data() + first;
  if (tensor.dtype() == DType::Float16) {
    const Half* halves = tensor.elements<Half>().data() + first;
    for (int64_t i = 0; i < count; ++i) scratch[i] = to_float(halves[i]);
  } else {
    const double* doubles = tensor.elements<double>().data() + first;
    for (int64_t i = 0; i < count; ++i) scratch[i] = static_cast<float>(doubles[i]);
  }
  return scratch.data();
}

/// Non-negative floats order as their bits do, with NaN last; and integer maxima vectorise.
inline int32_t magnitude_bits(float value) { return std::bit_cast<int32_t>(value) & 0x7FFFFFFF; }

#if defined(__x86_64__)
__attribute__((target_clones("avx2", "default")))
#endif
ElementError
worst_of_block(const float* actual, const float* estimate, const float* bound, int64_t count,
               float scale, FloatFormat format, float* __restrict ratios,
               float* __restrict bound_used) {
  int32_t ratio = 0;
  int32_t ulps = 0;
  int32_t used = 0;
  for (int64_t i = 0; i < count; ++i) {
    // Equal infinities are no difference either.
    const float difference = actual[i] == estimate[i] ? 0 : actual[i] - estimate[i];
    const ElementError error =
        finite_error(actual[i], estimate[i], difference, bound[i], scale, format);
    ratios[i] = error.ratio;
    ratio = std::max(ratio, magnitude_bits(error.ratio));
    ulps = std::max(ulps, magnitude_bits(error.ulps));
    used = std::max(used, magnitude_bits(error.bound_used));
    bound_used[i] = error.bound_used;
  }
  return {std::bit_cast<float>(ratio), std::bit_cast<float>(ulps), 0, std::bit_cast<float>(used)};
}

/// The errors of an output, as shares of their bounds.
class ErrorStatistics {
 public:
  void include(const float* shares, int64_t count) {
    constexpr int64_t kLanes = 8;
    std::array<float, kLanes> sums{};
    std::array<float, kLanes> squares{};
    for (int64_t i = 0; i + kLanes <= count; i += kLanes) {
      for (int64_t lane = 0; lane < kLanes; ++lane) {
        sums[lane] += shares[i + lane];
        squares[lane] += shares[i + lane] * shares[i + lane];
      }
    }
    for (int64_t lane = 0; lane < kLanes; ++lane) {
      sum_ += sums[lane];
      sum_of_squares_ += squares[lane];
    }
    count_ += count - count % kLanes;
  }

  void report(float spread, ErrorSummary& summary) const {
    if (count_ < kFewestForStatistics) return;
    const auto count = static_cast<double>(count_);
    summary.spread_ratio = static_cast<float>(std::sqrt(sum_of_squares_ / count) / spread);
    summary.bias_ratio = static_cast<float>(std::abs(sum_ / count) / (spread / 2));
  }

 private:
  double sum_ = 0;
  double sum_of_squares_ = 0;
  int64_t count_ = 0;
};

/// Equal inputs round alike, so their errors are one error many times over, and no statistic.
bool has_varied_errors(const Comparison& comparison, int64_t count) {
  std::unordered_set<float> seen;
  for (int64_t i = 0; i < count && seen.size() < kFewestDifferentErrors; ++i) {
    seen.insert(comparison.at(i).bound_used);
  }
  return seen.size() >= kFewestDifferentErrors;
}

int64_t integer_element(const Tensor& tensor, int64_t flat) {
  return tensor.dtype() == DType::Int64 ? tensor.elements<int64_t>()[flat]
                                        : static_cast<int64_t>(tensor.number_at(flat));
}

float bound_at(const reference::Estimate& estimate, int64_t flat) {
  return estimate.bound ? estimate.bound.elements<float>()[flat] : 0;
}

}  // namespace

void ErrorSummary::include(const ElementError& element, int64_t flat) {
  if (element.ratio > ratio) worst_element = flat;
  ratio = std::max(ratio, element.ratio);
  max_ulp = std::max(max_ulp, element.ulps);
  bound_used = std::max(bound_used, std::abs(element.bound_used));
}

float ErrorSummary::worst_ratio() const { return std::max({ratio, spread_ratio, bias_ratio}); }

Comparison::Comparison(const Tensor& actual, const reference::Estimate& estimate,
                       const Tolerance& tolerance)
    : actual_(actual), estimate_(estimate), tolerance_(tolerance) {}

ElementError Comparison::at(int64_t flat) const {
  if (bound_at(estimate_, flat) == reference::kAnyValue) return {};
  return is_floating(actual_.dtype()) ? floating_at(flat) : integer_at(flat);
}

ElementError Comparison::integer_at(int64_t flat) const {
  const int64_t actual = integer_element(actual_, flat);
  const int64_t estimate = integer_element(estimate_.value, flat);
  const auto distance = static_cast<float>(static_cast<uint64_t>(std::max(actual, estimate)) -
                                           static_cast<uint64_t>(std::min(actual, estimate)));
  const float bound = std::isfinite(bound_at(estimate_, flat)) ? bound_at(estimate_, flat) : 0;
  return {distance == 0 ? 0 : distance / bound, distance, bound};
}

ElementError Comparison::floating_at(int64_t flat) const {
  constexpr ElementError kRight;
  constexpr ElementError kWrong = {kInfinity, kInfinity};
  const double actual = actual_.number_at(flat);
  const double estimate = estimate_.value.number_at(flat);
  if (std::isnan(estimate)) {
    // The poison is no NaN that a kernel computed, unless an input had those very bits.
    const bool is_poison = is_unwritten(actual_, flat) &&
                           std::bit_cast<uint64_t>(actual) != std::bit_cast<uint64_t>(estimate);
    return std::isnan(actual) && !is_poison ? kRight : kWrong;
  }
  if (std::isnan(actual)) return kWrong;

  const bool is_half = actual_.dtype() == DType::Float16;
  const FloatFormat& format = format_of(actual_.dtype());
  const float bound = bound_at(estimate_, flat);
  const double slack = std::isfinite(bound) ? double{bound} * tolerance_.scale : 0;
  const bool may_overflow = std::abs(estimate) + slack > format.largest;
  const bool saturated =
      is_half && tolerance_.saturates_float16 && std::abs(actual) == kLargestHalf;
  if (may_overflow && (actual > 0) == (estimate > 0) && (std::isinf(actual) || saturated)) {
    return kRight;
  }
  if (std::isinf(actual) || std::isinf(static_cast<float>(estimate))) return kWrong;

  const ElementError error =
      finite_error(static_cast<float>(actual), static_cast<float>(estimate),
                   static_cast<float>(actual - estimate), bound, tolerance_.scale, format);
  if (error.ratio <= 1) return error;
  const bool flushes =
      is_half ? tolerance_.flushes_float16_subnormals : tolerance_.flushes_float32_subnormals;
  if (flushes && actual == 0 && std::abs(estimate) - slack < format.smallest_normal) return kRight;

  // Among subnormals a relative bound underflows, while a rounding still takes a whole spacing.
  const bool underflowed = estimate_.bound && std::abs(estimate) < kFloat32Format.smallest_normal;
  if (underflowed && !is_half && error.ulps <= 2) return {error.ulps / 2, error.ulps, 2};
  return error;
}

ErrorSummary Comparison::summarize() const {
  if (!estimate_.bound && actual_.dtype() == estimate_.value.dtype() &&
      std::memcmp(actual_.bytes().data(), estimate_.value.bytes().data(), actual_.bytes().size()) ==
          0) {
    return {};
  }
  if (is_floating(actual_.dtype())) return summarize_floating();
  ErrorSummary summary;
  for (int64_t i = 0; i < actual_.count(); ++i) summary.include(at(i), i);
  return summary;
}

ErrorSummary Comparison::summarize_floating() const {
  static constexpr Block kNoBound{};
  Block actual_scratch;
  Block estimate_scratch;
  Block ratios;
  Block shares;
  ErrorSummary summary;
  ErrorStatistics statistics;
  for (int64_t first = 0; first < actual_.count(); first += kBlockSize) {
    const int64_t count = std::min(kBlockSize, actual_.count() - first);
    const ElementError worst = worst_of_block(
        block_of(actual_, first, count, actual_scratch),
        block_of(estimate_.value, first, count, estimate_scratch),
        estimate_.bound ? estimate_.bound.elements<float>().data() + first : kNoBound.data(), count,
        tolerance_.scale, format_of(actual_.dtype()), ratios.data(), shares.data());
    if (worst.ratio <= 1) {
      const bool is_worst_yet = worst.ratio > summary.ratio;
      summary.include(
          worst,
          first + (is_worst_yet ? std::ranges::find(ratios, worst.ratio) - ratios.begin() : 0));
    } else {
      for (int64_t i = 0; i < count; ++i) {
        const ElementError error = at(first + i);
        summary.include(error, first + i);
        // An element that is wrong by itself is reported as that.
        shares[i] = error.ratio <= 1 ? error.bound_used : 0;
      }
    }
    if (estimate_.spread < 1) statistics.include(shares.data(), count);
  }
  statistics.report(estimate_.spread, summary);
  if (std::max(summary.spread_ratio, summary.bias_ratio) > 1 &&
      !has_varied_errors(*this, actual_.count())) {
    summary.spread_ratio = summary.bias_ratio = 0;
  }
  return summary;
}

bool is_unwritten(const Tensor& tensor, int64_t flat) {
  const size_t size = size_of(tensor.dtype());
  const uint64_t poison = unwritten_poison(tensor.dtype());
  return std::memcmp(tensor.bytes().data() + flat * size, &poison, size) == 0;
}

}  // namespace opgauge
