#include "vulkan/builtin/ops/lower.h"

#include <algorithm>

#include <fmt/core.h>

#include "vulkan/builtin/builtin.h"
#include "vulkan/builtin/ops/call.h"

namespace opgauge {
namespace builtin {
namespace {

Lowerings all_lowerings() {
  Lowerings all;
  for (const auto family :
       {attention_lowerings, convolution_lowerings, creation_lowerings, indexing_lowerings,
        move_lowerings, norm_lowerings, pointwise_lowerings, pooling_lowerings, product_lowerings,
        quantized_lowerings, reduction_lowerings, resampling_lowerings}) {
    all.merge(family());
  }
  return all;
}

}  // namespace

Plan lower(const Graph& graph, const std::vector<Layout>& layouts) {
  static const Lowerings lowerings = all_lowerings();
  Plan plan(graph, layouts);
  for (const Node& node : graph.nodes) {
    const auto found = lowerings.find(node.op);
    if (found == lowerings.end()) {
      throw Unsupported(fmt::format("the built-in delegate has no kernel for {}", node.op));
    }
    const auto is_empty = [&](ValueId output) { return plan.count(output) == 0; };
    if (!std::ranges::all_of(node.outputs, is_empty)) found->second({plan, node});
  }
  return plan;
}

}  // namespace builtin

std::set<KernelUse> builtin_kernels_of(const Graph& graph) {
  const builtin::Plan plan =
      builtin::lower(graph, std::vector(graph.values.size(), Layout::Buffer));
  std::set<KernelUse> uses;
  for (const builtin::Step& step : plan.steps()) {
    uses.insert({std::string(step.kernel), std::string(step.formula)});
  }
  return uses;
}

}  // namespace opgauge
