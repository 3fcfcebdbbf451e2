#include "harness/case_cost.h"

#include <algorithm>
#include <cmath>

namespace opgauge {
namespace {

constexpr int64_t kCostOfANode = 100'000;
constexpr int64_t kCostOfAnElement = 10;

/// A product of M x K by K x N takes the square root of the product of its three tensors' sizes in
/// multiply-adds; so, nearly, do convolution and attention.
int64_t multiply_adds(const Graph& graph, const Node& node) {
  const bool is_product = std::ranges::any_of(
      std::array{"mm", "linear", "conv", "attention", "sdpa"},
      [&](const char* word) { return node.op.find(word) != std::string::npos; });
  // "bilinear" is no product, and has one input.
  if (!is_product || node.inputs().size() < 2) return 0;
  std::vector<int64_t> sizes;
  for (const ValueId input : node.inputs()) sizes.push_back(graph[input].type.count());
  std::ranges::sort(sizes, std::greater());
  const auto outputs = static_cast<double>(graph[node.outputs[0]].type.count());
  return std::llround(std::sqrt(outputs * static_cast<double>(sizes[0] * sizes[1])));
}

}  // namespace

int64_t element_total(const Graph& graph) {
  int64_t total = 0;
  for (const Value& value : graph.values) total += value.type.count();
  return total;
}

int64_t estimated_cost(const Case& bound) {
  int64_t cost = kCostOfAnElement * element_total(bound.graph);
  for (const Node& node : bound.graph.nodes)
    cost += kCostOfANode + multiply_adds(bound.graph, node);

  // A graph runs twice on the device and several times in the reference.
  const int64_t passes = bound.written_as_graph && !bound.fused ? 3 : 1;
  const auto& generation = bound.generation;
  const int64_t runs = generation ? 1 + generation->config.new_token_limit(
                                            generation->context, std::ssize(generation->prompt))
                                  : static_cast<int64_t>(bound.run_count());
  return cost * passes * runs * (std::ssize(bound.layouts) + 1);
}

}  // namespace opgauge
