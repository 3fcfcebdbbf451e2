// The three sources of mutants, which catalogue.cpp brings together: general faults, which suit
// many kernels; specific ones, written for one; and changes of single tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/mutate/kernel_source.h"
#include "harness/mutate/mutant.h"

namespace opgauge::mutate {

// The kinds of fault. docs/mutation.md describes them.
inline constexpr std::string_view kTail = "tail";
inline constexpr std::string_view kPadding = "padding";
inline constexpr std::string_view kIndex = "index";
inline constexpr std::string_view kHalfRange = "float16-range";
inline constexpr std::string_view kOverflow = "overflow";
inline constexpr std::string_view kFormula = "formula";
inline constexpr std::string_view kBoundary = "boundary";
inline constexpr std::string_view kPrecision = "precision";
inline constexpr std::string_view kSpecial = "special-values";
inline constexpr std::string_view kDType = "dtype";
inline constexpr std::string_view kStale = "stale-size";
inline constexpr std::string_view kDispatch = "dispatch";
inline constexpr std::string_view kRace = "race";
inline constexpr std::string_view kLifetime = "lifetime";
inline constexpr std::string_view kHang = "hang";

struct Fault {
  std::string_view name;
  std::string_view kind;
  std::vector<Edit> edits;
  Signature signature;
};

/// What a kernel does for an op. A general fault lists those that it can affect.
enum Work : uint8_t {
  kComputesFloats = 1,
  kComputesIntegers = 2,
  /// Copies or selects elements of any dtype.
  kMoves = 4,
  /// Compares or rounds floats.
  kDecides = 8,
  kAnyWork = 15,
};

struct GeneralFault {
  /// In how many of the suitable targets it is planted.
  size_t count;
  int suits;
  Fault fault;
};

/// `KERNEL[.FORMULA]`, the op that it writes the output of, and how.
struct GeneralTarget {
  std::string where;
  std::string_view op;
  int work;
};

struct SpecificFault {
  /// `KERNEL[.FORMULA]`.
  std::string_view where;
  Fault fault;

  /// One mutant for each, or else one for all ops.
  std::vector<std::string_view> ops;
};

std::vector<GeneralFault> general_faults();
std::vector<GeneralTarget> general_targets();
std::vector<SpecificFault> faults_of_pointwise_kernels();
std::vector<SpecificFault> faults_of_sums_and_moves();

/// Without their families.
std::vector<Mutant> token_mutants();

std::string_view family_of(const Target& target);

/// Keeps the `count` whose names have the lowest hashes: a choice that no one makes, and that
/// hardly changes as the shaders do.
void thin_out(std::vector<Mutant>& mutants, size_t count, uint64_t seed = 0);

}  // namespace opgauge::mutate
