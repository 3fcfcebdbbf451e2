// Hypotheses about how the terms of a sum were added up.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "harness/explain/recipes.h"

namespace opgauge {
namespace {

/// Hundreds of orders are tried, and each gives one value's last bits now and then.
constexpr size_t kFewestValuesForAnOrder = 8;
constexpr size_t kMostValuesEmulated = 128;

/// Deviating elements from all over the output, and then others.
std::vector<int64_t> sample_of(const Evidence& evidence) {
  const std::vector<int64_t>& deviating = evidence.deviating;
  std::vector<int64_t> sample;
  const size_t taken = std::min(deviating.size(), kMostValuesEmulated);
  for (size_t i = 0; i < taken; ++i) sample.push_back(deviating[i * deviating.size() / taken]);
  for (int64_t flat = 0; flat < evidence.actual.count() && sample.size() < kMostValuesEmulated;
       ++flat) {
    if (!std::ranges::binary_search(deviating, flat)) sample.push_back(flat);
  }
  return sample;
}

class Emulation {
 public:
  Emulation(const Evidence& evidence, Recipe recipe)
      : evidence_(evidence), recipe_(std::move(recipe)), sample_(sample_of(evidence)) {}

  /// Says what reproduces the values, and how well, if any order or style does.
  std::optional<std::string> search(Adder adder, bool one_pass,
                                    const std::vector<Order>& orders) const {
    for (const Order& order : orders) {
      adder.order = order;
      for (const Style& style : recipe_.styles) {
        if (style.one_pass_variance != one_pass) continue;
        if (const auto fit = fit_of(adder, style)) {
          return fmt::format("adding {}{} reproduces {}", describe(order),
                             style.starts_from_bias ? ", onto the bias," : "", *fit);
        }
      }
    }
    return std::nullopt;
  }

  size_t sample_size() const { return sample_.size(); }

 private:
  /// Where the deviation is past the bound, so may the kernel's other steps differ within it.
  bool matches(int64_t flat, float predicted) const {
    const DType dtype = evidence_.actual.dtype();
    const double actual = evidence_.actual.number_at(flat);
    if (same_number(actual, dtype == DType::Float16 ? rounded_to_half(predicted) : predicted))
      return true;
    if (evidence_.degree == Degree::Rounding || !evidence_.reference.bound) return false;
    const double gap = std::abs(actual - predicted);
    const double bound = evidence_.reference.bound.number_at(flat);
    const double error = std::abs(actual - evidence_.exact.value.number_at(flat));
    const double nearer = sample_.size() < kFewestValuesForAnOrder ? 256 : 4;
    return std::isfinite(bound) && gap <= bound && (error <= bound || gap <= error / nearer);
  }

  std::optional<std::string> fit_of(const Adder& adder, const Style& style) const {
    // A term that the device's `exp` gives a bit off may tip a float16 rounding.
    const bool may_miss =
        evidence_.degree != Degree::Rounding && adder.accumulator >= Accumulator::Float16;
    size_t misses = 0;
    for (size_t seen = 0; seen < sample_.size(); ++seen) {
      if (matches(sample_[seen], recipe_.element(sample_[seen], adder, style))) continue;
      if (++misses > (may_miss ? 1 + seen / 16 : 0)) return std::nullopt;
    }
    if (16 * misses > std::min(sample_.size(), evidence_.deviating.size())) return std::nullopt;
    return fmt::format("{} of the {} values tried{}", sample_.size() - misses, sample_.size(),
                       evidence_.degree == Degree::Rounding ? ", bit for bit" : "");
  }

  const Evidence& evidence_;
  Recipe recipe_;
  std::vector<int64_t> sample_;
};

struct ArithmeticHypothesis {
  Cause cause;
  std::string_view words;
  Adder adder;
  bool one_pass = false;
};

constexpr Adder with_accumulator(Accumulator accumulator) { return {.accumulator = accumulator}; }

constexpr auto kArithmeticHypotheses = std::to_array<ArithmeticHypothesis>({
    {Cause::SummationOrder, "summation order, with no fused multiply-add", {}},
    {Cause::DroppedTerms, "the last term of each sum is left out", {.skips_last = true}},
    {Cause::DroppedTerms, "the first term of each sum is left out", {.skips_first = true}},
    {Cause::DroppedTerms, "the terms past a multiple of 4 are left out", {.only_multiples_of = 4}},
    {Cause::DroppedTerms, "the terms past a multiple of 8 are left out", {.only_multiples_of = 8}},
    {Cause::DroppedTerms,
     "the terms past a multiple of 16 are left out",
     {.only_multiples_of = 16}},
    {Cause::DroppedTerms,
     "the terms past a multiple of 64 are left out",
     {.only_multiples_of = 64}},
    {Cause::FusedMultiplyAdd, "fused multiply-add", with_accumulator(Accumulator::Fused)},
    {Cause::Float16Accumulation, "float16 accumulation", with_accumulator(Accumulator::Float16)},
    {Cause::Float16Accumulation, "float16 products and sums",
     with_accumulator(Accumulator::Float16Products)},
    {Cause::Float16Accumulation, "float16 partial sums",
     with_accumulator(Accumulator::Float16Partials)},
    {Cause::OnePassVariance, "the variance as mean(x^2) - mean(x)^2", {}, true},
    {Cause::OnePassVariance, "the variance as mean(x^2) - mean(x)^2, fused",
     with_accumulator(Accumulator::Fused), true},
});

}  // namespace

void try_other_arithmetic(const Evidence& evidence, Causes& causes) {
  if (evidence.position != 0 || !is_floating(evidence.actual.dtype())) return;
  const std::optional<Recipe> recipe = recipe_for(evidence.computation);
  if (!recipe) return;
  const Emulation emulation(evidence, *recipe);

  // Long sums take long to emulate, and a few values fit some order by accident.
  constexpr int64_t kLongSum = 1 << 14;
  const Computation& computation = evidence.computation;
  const int64_t inputs = computation.graph[computation.node->inputs()[0]].type.count();
  const bool has_few_values = emulation.sample_size() < kFewestValuesForAnOrder;
  std::vector<Order> orders = common_orders();
  const int64_t terms = std::max(recipe->row_length, inputs / evidence.actual.count());
  if (has_few_values || terms > kLongSum) {
    std::erase_if(orders, [](const Order& order) { return order.strands > 1; });
  }
  if (has_few_values && evidence.degree == Degree::Rounding) orders.resize(1);
  for (const auto& [cause, words, adder, one_pass] : kArithmeticHypotheses) {
    const bool drops = cause == Cause::DroppedTerms;
    if (drops && evidence.degree == Degree::Rounding) continue;
    if (const auto fit =
            emulation.search(adder, one_pass, drops ? std::vector<Order>(1) : orders)) {
      causes.push_back({cause, fmt::format("{}: {}", words, *fit)});
      return;
    }
  }
}

}  // namespace opgauge
