// Why a case deviates: which side is off, where the errors lie, and what reproduces them.
#pragma once

#include "harness/explain/findings.h"
#include "harness/runner/trial.h"

namespace opgauge {

/// Runs a bound case in its first layout, a few times, on the bench's delegate and in this process.
/// With an IsolatedDelegate, a crash or a hang is explained as that.
Explanation explain(const Case& bound, const Bench& bench);

}  // namespace opgauge
