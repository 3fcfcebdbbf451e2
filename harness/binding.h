// Joins a case to the reference's operators: the step between reading a case and running it.
#pragma once

#include <cstdint>

#include "cases/case.h"

namespace opgauge {

/// Binds the case's graph and checks it at each of its sizes. Rejects with the place in its file.
void bind_case(Case& written, uint64_t seed);

/// The graph of a bound case at the shapes of a run.
Graph graph_of_run(const Case& bound, uint64_t seed, size_t run);

}  // namespace opgauge
