// Rough sizes of a case, by which work is ordered, batched and divided into shards.
#pragma once

#include <cstdint>

#include "cases/case.h"

namespace opgauge {

/// The elements of all the values of a bound graph.
int64_t element_total(const Graph& graph);

/// About the nanoseconds that a bound case takes in all its layouts. It is the same on every
/// machine, so that shards agree.
int64_t estimated_cost(const Case& bound);

}  // namespace opgauge
