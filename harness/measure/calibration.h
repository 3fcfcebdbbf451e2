// Measures how much of the default bounds a platform needs, and proposes rules from that.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/runner/run_suite.h"

namespace opgauge {

/// A rule gives this many times the largest error that was measured, rounded up to a power of two.
inline constexpr double kCalibrationMargin = 4;

/// An error past this many times its bound is a wrong result, not a lack of precision.
inline constexpr double kMostWidening = 16;

struct Calibration {
  Environment environment;
  size_t judged = 0;

  /// All the measured rules that the platform should have for the ops and dtypes that ran.
  std::vector<ToleranceRule> proposed;

  /// Those of the platform's present measured rules that `proposed` takes the place of.
  std::vector<ToleranceRule> superseded;

  /// Other rules that loosen the verdict, though every case that they cover passes without them.
  std::vector<ToleranceRule> needless;

  /// Failures that no rule may absorb, one for each op and dtype. These get no proposal.
  std::vector<Result> refused;
};

/// Runs the selected single-op cases with `seeds` seeds, from the config's on.
Calibration calibrate(const RunConfig& config, int seeds,
                      const std::function<void(const Report&)>& after_each_seed);

}  // namespace opgauge
