#include "cases/fill.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cases/error.h"
#include "cases/fill_kinds.h"
#include "cases/limits.h"
#include "cases/number_line.h"

namespace opgauge {
namespace {

using FillParameters = std::span<const double>;

void check_nothing(FillParameters /*parameters*/, DType /*dtype*/) {}

void check_finite(FillParameters parameters) {
  for (const double each : parameters) require(std::isfinite(each), "{} is not finite", each);
}

void check_range(FillParameters ends, DType dtype) {
  check_finite(ends);
  require(ends[0] < ends[1], "low ({}) must be below high ({})", ends[0], ends[1]);
  require(!values_within(ends[0], ends[1], dtype).empty(), "{} has no value in [{}, {})",
          name_of(dtype), ends[0], ends[1]);
}

void check_whole_range(FillParameters ends, DType dtype) {
  check_range(ends, dtype);
  const Interval range = values_within(ends[0], ends[1], dtype);
  require(std::ceil(range.least) <= range.most, "[{}, {}) has no whole number", ends[0], ends[1]);
}

void check_magnitudes(FillParameters ends, DType dtype) {
  check_range(ends, dtype);
  require(ends[0] >= 0, "low ({}) must not be negative", ends[0]);
}

void check_positive_range(FillParameters ends, DType dtype) {
  check_range(ends, dtype);
  require(ends[0] > 0, "low ({}) must be above zero", ends[0]);
}

void check_normal(FillParameters parameters, DType /*dtype*/) {
  check_finite(parameters);
  require(parameters[1] >= 0, "the deviation ({}) must not be negative", parameters[1]);
}

void check_multiples(FillParameters parameters, DType /*dtype*/) {
  check_finite(parameters);
  check_range(parameters.subspan(1), DType::Int64);
}

void check_values(FillParameters values, DType dtype) {
  if (is_floating(dtype)) return;
  for (const double each : values)
    require(std::isfinite(each), "{} has no {}", name_of(dtype), each);
}

void check_permutation(FillParameters parameters, DType dtype) {
  const double choices = parameters[0];
  const double most = dtype == DType::Float16 ? 2048
                      : dtype == DType::Float32
                          ? 0x1p24
                          : std::min<double>(finite_range(dtype).most + 1, kMaxElements);
  require(choices >= 1 && choices <= most && choices == std::floor(choices),
          "in {}, n must be a whole number from 1 to {}", name_of(dtype), most);
}

void check_sprinkle(FillParameters parameters, DType dtype) {
  require(parameters[0] >= 0 && parameters[0] <= 1, "the share ({}) must be from 0 to 1",
          parameters[0]);
  check_values(parameters.subspan(1), dtype);
}

void check_bit_patterns(FillParameters parameters, DType dtype) {
  require(is_floating(dtype), "{} is not a floating dtype", name_of(dtype));
  const double first = parameters[0];
  require(first >= 0 && first < 0x1p32 && first == std::floor(first),
          "first must be a whole number below 2^32");
}

struct FillKind {
  std::string_view name;

  /// With `...` last where the one before may be repeated.
  std::string_view parameters;
  void (*check)(FillParameters, DType);
  Tensor (*generate)(const fills::Request&);

  bool takes(size_t count) const {
    const size_t listed = parameters.empty() ? 0 : std::ranges::count(parameters, ',') + 1;
    return parameters.ends_with("...") ? count >= listed - 1 : count == listed;
  }
};

constexpr auto kFillKinds = std::to_array<FillKind>({
    {"default", "", check_nothing, fills::ordinary},
    {"uniform", "low, high", check_range, fills::uniform},
    {"normal", "mean, deviation", check_normal, fills::normal},
    {"integers", "low, high", check_whole_range, fills::integers},
    {"multiples", "step, low, high", check_multiples, fills::multiples},
    {"magnitude", "low, high", check_magnitudes, fills::magnitude},
    {"wide", "low, high", check_positive_range, fills::wide},
    {"wide_positive", "low, high", check_positive_range, fills::wide_positive},
    {"full_range", "", check_nothing, fills::full_range},
    {"distinct", "", check_nothing, fills::distinct},
    {"permutation", "n", check_permutation, fills::permutation},
    {"choice", "value, ...", check_values, fills::choice},
    {"cycle", "value, ...", check_values, fills::cycle},
    {"constant", "value", check_values, fills::cycle},
    {"around", "value, ...", check_values, fills::around},
    {"bit_patterns", "first", check_bit_patterns, fills::bit_patterns},
    {"special", "", check_nothing, fills::special},
    {"sprinkle", "share, value, ...", check_sprinkle, fills::sprinkle},
});

const FillKind& fill_kind(std::string_view name) {
  if (name.empty()) return kFillKinds.front();
  const auto* found = std::ranges::find(kFillKinds, name, &FillKind::name);
  if (found == kFillKinds.end()) throw InputError(unknown_name("fill", name, fill_names()));
  return *found;
}

}  // namespace

std::vector<std::string> fill_names() {
  std::vector<std::string> names;
  names.reserve(kFillKinds.size());
  for (const FillKind& kind : kFillKinds) names.emplace_back(kind.name);
  return names;
}

void check_fill(const Fill& fill, DType dtype) {
  const FillKind& kind = fill_kind(fill.kind);
  if (!kind.takes(fill.parameters.size())) {
    require(!kind.parameters.empty(), R"(the fill "{}" takes no parameters)", kind.name);
    reject(R"(write this fill as {{"{}": [{}]}})", kind.name, kind.parameters);
  }
  try {
    kind.check(fill.parameters, dtype);
  } catch (const InputError& error) {
    reject(R"(fill "{}": {})", kind.name, error.what());
  }
}

Tensor generate(const Fill& fill, const TensorType& type, uint64_t stream) {
  check_fill(fill, type.dtype);
  return fill_kind(fill.kind).generate({fill.parameters, type, RandomStream(stream)});
}

}  // namespace opgauge
