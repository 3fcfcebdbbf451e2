// What `explain` finds out about a case, as data. `describe` words it for the console.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/result.h"

namespace opgauge {

/// Which side is further from float64.
enum class Side : uint8_t { Neither, Delegate, Reference, Both };

enum class Place : uint8_t {
  Unwritten,
  /// The last texel along the packed dim; in a buffer, the last group of four.
  TailTexel,
  Lane,
  /// From some element to the last, in row-major order.
  EndOfRange,
  /// One index, or a range of them, along a dim before the last two.
  BatchOrChannel,
  RowOrColumn,
  Border,
  /// Where the input of a pointwise op lies in some range.
  InputRange,
  Everywhere
};

enum class Cause : uint8_t {
  // Arithmetic.
  FusedMultiplyAdd,
  SummationOrder,
  Float16Accumulation,
  /// Inputs or results are rounded to float16.
  Float16Arithmetic,
  FlushedSubnormals,
  /// Rounding toward zero, or lost mantissa bits.
  Truncation,
  Saturation,
  OnePassVariance,
  DroppedTerms,

  // Another computation than was asked for.
  WrongAttribute,
  OtherOp,
  SwappedOperands,
  /// The bits of an integer are taken for a float's, or the other way round.
  WrongDType,
  /// A value at a threshold or tie falls on the wrong side.
  Boundary,
  NeighbouringIndex,
  ConstantFactor,
  ConstantOffset,
  ConstantValue,
  PaddingLeak,

  // Found by running the delegate again.
  DiffersFromRunToRun,
  StaleSize,
  /// The node is right alone, on the same inputs.
  LeftByOtherNodes
};

template <class Kind>
struct Finding {
  Kind kind;
  std::string text;
};

using Places = std::vector<Finding<Place>>;
using Causes = std::vector<Finding<Cause>>;

/// From float64, in ULP of the output's dtype.
struct Distance {
  double largest = 0;
  double rms = 0;
};

struct ElementShown {
  WrongElement element;

  /// Such as `texel (1, 2, 0) lane 3`.
  std::string address;
};

/// The output that was examined, element by element.
struct OutputFindings {
  Side side = Side::Neither;
  Distance of_delegate;
  Distance of_reference;

  /// How many elements deviate, and in what sense.
  std::string deviation;
  std::vector<ElementShown> worst;
};

struct Explanation {
  /// As `run` gives it, but that known failures do not count.
  Result result;

  /// The run, node and output that the rest is about.
  std::string subject;

  /// Nothing if there are no values to examine, as after a crash.
  std::optional<OutputFindings> output;

  /// Every deviating element lies in each of these, and chance does not explain it.
  Places places;

  /// Each reproduces the delegate's values, or was shown by an experiment. Empty if unknown.
  Causes causes;

  /// What the values are consistent with, though nothing reproduced them.
  std::string hint;

  bool names(Place place) const;
  bool names(Cause cause) const;
};

std::string describe(const Explanation& explanation);

}  // namespace opgauge
