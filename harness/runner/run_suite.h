// A whole run, from a loaded suite to its report.
#pragma once

#include <functional>

#include "harness/known_failures.h"
#include "harness/suite.h"
#include "harness/verdict/tolerances.h"
#include "reports/report.h"

namespace opgauge {

/// The files that a verdict depends on, read and checked.
struct Standards {
  explicit Standards(const RunConfig& config);

  std::vector<ToleranceRule> rules;
  std::vector<KnownFailure> known_failures;
};

struct RunObserver {
  std::function<void(const Environment&)> on_start = [](const Environment&) {};
  std::function<void(const Result&)> on_result = [](const Result&) {};
};

Environment environment_of(const RunConfig& config, const DeviceInfo& device);

/// Runs every case in worker processes. After an interrupt the report is partial.
Report run_suite(const Suite& suite, const RunConfig& config, const Standards& standards,
                 const RunObserver& observer = {});

/// 0 only if the run is whole, judged a case, and has no failure.
int exit_status_of(const Report& report);

}  // namespace opgauge
