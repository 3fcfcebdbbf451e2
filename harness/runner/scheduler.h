// Spreads a suite over worker processes. A crash, a hang or a lost device costs one case.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "harness/suite.h"
#include "harness/verdict/tolerances.h"
#include "reports/result.h"

namespace opgauge {

struct RunListener {
  /// Once, before any result.
  std::function<void(const DeviceInfo&)> on_device = [](const DeviceInfo&) {};

  /// Once for each id, in no fixed order.
  std::function<void(Result)> on_result;

  /// Once this is true no more work is begun. What has been begun still gets its result.
  std::function<bool()> has_enough = [] { return false; };
};

/// Returns the delegate's counters, summed over the workers. Stops early on an interrupt. Throws
/// NoDevice, or InputError for a case that turns out to be invalid.
std::optional<DelegateCounters> run_in_workers(const Suite& suite, const RunConfig& config,
                                               const std::vector<ToleranceRule>& rules,
                                               const RunListener& listener);

}  // namespace opgauge
