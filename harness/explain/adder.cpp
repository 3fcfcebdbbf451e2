#include "harness/explain/adder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "cases/half.h"

namespace opgauge {
namespace {

constexpr size_t kLanesJoined = 4;
constexpr size_t kMostStrands = 1024;

float stored_as_half(float number) { return to_float(to_half(number)); }

float add_term(float sum, const Term& term, Accumulator accumulator) {
  if (accumulator == Accumulator::Fused) return std::fma(term.left, term.right, sum);
  const float product = rounded_product(term.left, term.right);
  if (accumulator == Accumulator::Float32) return sum + product;
  const bool rounds_product = accumulator == Accumulator::Float16Products;
  return stored_as_half(sum + (rounds_product ? stored_as_half(product) : product));
}

class Joiner {
 public:
  Joiner(std::vector<float> sums, Accumulator accumulator)
      : sums_(std::move(sums)),
        accumulator_(accumulator == Accumulator::Float16Partials ? Accumulator::Float32
                                                                 : accumulator) {}

  float join(Join how) {
    if (how == Join::LanesFirst) add_neighbours(kLanesJoined);
    while (how == Join::Pairwise && sums_.size() > 1) add_neighbours(2);
    if (how != Join::InSequence) halve_to(how == Join::LanesLast ? kLanesJoined : 1);
    add_neighbours(sums_.size());
    return sums_[0];
  }

 private:
  void add_neighbours(size_t count) {
    for (size_t i = 0; i < sums_.size(); ++i) {
      float& into = sums_[i / count];
      into = i % count == 0 ? sums_[i] : add_term(into, {sums_[i]}, accumulator_);
    }
    sums_.resize((sums_.size() + count - 1) / count);
  }

  void halve_to(size_t count) {
    for (; sums_.size() > count; sums_.resize(sums_.size() / 2)) {
      const size_t half = sums_.size() / 2;
      for (size_t i = 0; i < half; ++i)
        sums_[i] = add_term(sums_[i], {sums_[half + i]}, accumulator_);
    }
  }

  std::vector<float> sums_;
  Accumulator accumulator_;
};

}  // namespace

float rounded_product(float left, float right) {
  const volatile float product = left * right;
  return product;
}

float Adder::sum(Terms terms, float start) const {
  terms.resize(terms.size() / only_multiples_of * only_multiples_of);
  if (skips_last && !terms.empty()) terms.pop_back();
  if (skips_first && !terms.empty()) terms.erase(terms.begin());
  if (order.backwards) std::ranges::reverse(terms);

  std::vector<float> sums(order.strands);
  sums[0] = start;

  // A `dot` of floats is exact enough whatever it is added to. A longer group has the accumulator.
  const bool is_dot = order.group <= kLanesJoined;
  const bool rounds_sums_alone =
      accumulator == Accumulator::Float16 || accumulator == Accumulator::Float16Partials;
  const Accumulator within = is_dot && rounds_sums_alone ? Accumulator::Float32 : accumulator;
  const Accumulator across =
      !is_dot && accumulator == Accumulator::Float16Partials ? Accumulator::Float32 : accumulator;
  for (size_t first = 0; first < terms.size(); first += order.group) {
    Term addend = terms[first];
    if (order.group > 1) {
      addend = {0};
      for (size_t i = first; i < std::min(first + order.group, terms.size()); ++i) {
        addend.left = add_term(addend.left, terms[i], within);
      }
    }
    float& sum = sums[first / order.group % order.strands];
    sum = add_term(sum, addend, across);
  }
  return order.strands == 1 ? sums[0] : Joiner(std::move(sums), accumulator).join(order.join);
}

std::vector<Order> common_orders() {
  std::vector<Order> orders = {{}, {.backwards = true}};
  for (size_t group = 2; group <= kMostStrands; group *= 2) orders.push_back({group});
  for (size_t strands = 2; strands <= kMostStrands; strands *= 2) {
    for (const size_t group : {size_t{1}, kLanesJoined}) {
      for (const Join join : {Join::InSequence, Join::Halving, Join::Pairwise}) {
        orders.push_back({group, strands, join});
      }
    }
    if (strands <= kLanesJoined) continue;
    orders.insert(orders.end(), {{1, strands, Join::LanesLast}, {1, strands, Join::LanesFirst}});
  }
  return orders;
}

std::string describe(const Order& order) {
  constexpr std::array kJoins = {"in sequence", "by halving", "pairwise",
                                 "by halving and then lane by lane",
                                 "lane by lane and then by halving"};
  const std::string groups = order.group > 1 ? fmt::format("in groups of {}, ", order.group) : "";
  if (order.strands == 1) return groups + (order.backwards ? "from last to first" : "in sequence");
  return fmt::format("{}into {} interleaved partial sums, joined {}", groups, order.strands,
                     kJoins[static_cast<size_t>(order.join)]);
}

}  // namespace opgauge
