// From a bound graph to the plan that computes it.
#pragma once

#include <vector>

#include "cases/graph.h"
#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

/// `layouts` has one for each value. Throws Unsupported.
Plan lower(const Graph& graph, const std::vector<Layout>& layouts);

}  // namespace opgauge::builtin
