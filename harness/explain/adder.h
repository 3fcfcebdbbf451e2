// The ways in which a kernel may add up terms, emulated bit for bit.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace opgauge {

struct Term {
  float left;
  float right = 1;
};

using Terms = std::vector<Term>;

enum class Accumulator : uint8_t {
  Float32,
  Fused,
  Float16,
  /// The products are rounded to float16 too.
  Float16Products,
  /// The partial sums are joined in float32.
  Float16Partials
};

/// How partial sums become one.
enum class Join : uint8_t {
  InSequence,
  /// The upper half is added to the lower, over and over, as a work group does it.
  Halving,
  /// Neighbours are added, over and over.
  Pairwise,
  /// Halving down to one texel, whose lanes are added in sequence.
  LanesLast,
  LanesFirst
};

struct Order {
  /// So many neighbouring terms are added up first, as `dot` does with four.
  size_t group = 1;

  /// The groups are dealt out in turn to so many partial sums.
  size_t strands = 1;
  Join join = Join::InSequence;
  bool backwards = false;
};

struct Adder {
  Order order;
  Accumulator accumulator = Accumulator::Float32;

  /// A kernel that handles whole groups of so many terms, and forgets the rest.
  size_t only_multiples_of = 1;
  bool skips_first = false;
  bool skips_last = false;

  float sum(Terms terms, float start = 0) const;
};

/// The plainest first.
std::vector<Order> common_orders();

std::string describe(const Order& order);

/// Rounded, whether or not the compiler would fuse it with what follows.
float rounded_product(float left, float right);

}  // namespace opgauge
