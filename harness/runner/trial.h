// One case in one layout, judged as a run judges it, for commands that try one case at a time.
#pragma once

#include <vector>

#include "cases/case.h"
#include "harness/config.h"
#include "harness/verdict/tolerances.h"
#include "reports/result.h"

namespace opgauge {

/// What a case is tried on. All must outlive this.
struct Bench {
  const RunConfig& config;
  Delegate& delegate;
  const std::vector<ToleranceRule>& rules;

  /// In the case's first layout. A lost device or a timeout is a result too, and no known failure
  /// is applied. Rejects a case that turns out to be invalid.
  Result judge(const Case& bound) const;
};

}  // namespace opgauge
