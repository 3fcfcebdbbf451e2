// Everything that can be said of one output without running the delegate again.
#pragma once

#include "harness/explain/evidence.h"

namespace opgauge {

/// Fills the explanation's output, places, causes and hint. `oracle` is the evidence's own.
void examine(const Evidence& evidence, Oracle& oracle, Explanation& explanation);

}  // namespace opgauge
