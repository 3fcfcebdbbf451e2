// Runs drawn cases on all workers until a budget is spent, and sorts what fails into findings.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/shrink/search.h"

namespace opgauge {

/// The ops take turns, and each counts its cases from `first_number`.
struct FuzzBudget {
  double seconds = 60;

  /// In place of the time.
  std::optional<uint64_t> cases;
  uint64_t first_number = 0;
};

/// The failures of one op that are of one sort.
struct FuzzFinding {
  /// The one with the fewest elements, in its failing layout alone.
  FailingCase example;
  uint64_t number = 0;
  size_t count = 0;
};

struct FuzzOutcome {
  size_t ops = 0;
  size_t cases = 0;

  /// A case has a result for each layout.
  size_t judged = 0;
  size_t unsupported = 0;
  std::vector<FuzzFinding> findings;
};

/// The selection's paths and ops give the cases to start from. Its dtypes and layouts choose among
/// those drawn, so that they change no case. Stops early on an interrupt.
FuzzOutcome fuzz(const RunConfig& config, const std::vector<ToleranceRule>& rules,
                 const FuzzBudget& budget);

}  // namespace opgauge
