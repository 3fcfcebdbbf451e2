#include "harness/binding.h"

#include "reference/bind.h"

namespace opgauge {
namespace {

void bind_at_run(Graph& graph, const Case& source, uint64_t seed, size_t run) {
  try {
    reference::bind(graph, source.dtype,
                    [&](ValueId id) { return source.input(static_cast<size_t>(id), seed, run); });
  } catch (const reference::BindError& error) {
    const std::string node = source.written_as_graph ? fmt::format("/nodes/{}", error.node) : "";
    const std::string size = run == 0 ? "" : fmt::format(", at size {}", run + 1);
    reject("{}: {} (in {}{})", source.origin.locate(node + error.key), error.what(), source.name,
           size);
  }
}

void check_later_size(const Case& bound, uint64_t seed, size_t run) {
  const Graph resized = graph_of_run(bound, seed, run);
  for (size_t i = 0; i < resized.values.size(); ++i) {
    const Shape& first = bound.graph.values[i].type.shape;
    const Shape& later = resized.values[i].type.shape;
    if (std::ranges::equal(later, first, std::less_equal())) continue;
    reject("{}: value \"{}\" is {} at size {}, which does not fit into its first shape {} (in {})",
           bound.origin.locate(), resized.values[i].name, describe(later), run + 1, describe(first),
           bound.name);
  }
}

}  // namespace

void bind_case(Case& written, uint64_t seed) {
  bind_at_run(written.graph, written, seed, 0);
  for (size_t run = 1; run + 1 < written.run_count(); ++run) check_later_size(written, seed, run);
  if (!written.expected.empty() && written.expected.size() != written.graph.outputs.size()) {
    reject("{}: {} tensors are expected, but there are {} outputs (in {})",
           written.origin.locate("/expected"), written.expected.size(),
           written.graph.outputs.size(), written.name);
  }
}

Graph graph_of_run(const Case& bound, uint64_t seed, size_t run) {
  Graph graph = bound.graph;
  for (size_t input = 0; input < graph.input_count; ++input) {
    graph.values[input].type.shape = bound.input_shape(input, run);
  }
  bind_at_run(graph, bound, seed, run);
  return graph;
}

}  // namespace opgauge
