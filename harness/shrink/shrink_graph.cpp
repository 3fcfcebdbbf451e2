// Fewer runs, and fewer nodes.
#include <algorithm>

#include "harness/binding.h"
#include "harness/edits/case_edits.h"
#include "harness/shrink/search.h"
#include "harness/verdict/graph_oracle.h"

namespace opgauge {
namespace {

/// The nodes of one case, of which it offers subsets.
class NodeSubsets {
 public:
  explicit NodeSubsets(Search& search)
      : search_(search),
        whole_(search.best()),
        values_(float_values(whole_.graph, whole_.graph.nodes, whole_.all_inputs(search.seed()))) {
    for (size_t run = 1; run + 1 < whole_.run_count(); ++run) {
      later_graphs_.push_back(graph_of_run(whole_, search.seed(), run));
    }
  }

  bool offer(const std::vector<bool>& kept) {
    return std::ranges::count(kept, true) > 0 &&
           search_.offer(with_nodes(whole_, kept, [this](ValueId id) { return source_of(id); }));
  }

 private:
  /// A dropped node's result is the reference's, unless its shape changes from run to run.
  TensorSource source_of(ValueId id) const {
    TensorSource resized = {whole_.graph[id].type, Fill()};
    for (const Graph& later : later_graphs_) resized.later_shapes.push_back(later[id].type.shape);
    const bool stays =
        std::ranges::count(resized.later_shapes, resized.type.shape) == std::ssize(later_graphs_);
    return stays ? inline_source(values_[static_cast<size_t>(id)]) : resized;
  }

  Search& search_;
  Case whole_;
  std::vector<Tensor> values_;
  std::vector<Graph> later_graphs_;
};

/// The first that the verdict blamed, or else the first of all.
size_t suspect_node(const Result& result) {
  const std::vector<NodeError>& nodes = result.details->nodes;
  const auto blamed =
      std::ranges::find_if(nodes, [](const NodeError& node) { return !(node.error_ratio <= 1); });
  return blamed == nodes.end() ? 0 : blamed - nodes.begin();
}

}  // namespace

void shrink_runs(Search& search) {
  const Case resizing = search.best();
  if (resizing.run_count() == 1) return;
  Script script(resizing, search.config());
  for (size_t run = 0; run < script.size(); ++run) search.offer(run_as_case(script, run));
  for (size_t kept = 0; kept + 2 < resizing.run_count(); ++kept) {
    Case fewer = resizing;
    for (TensorSource& source : fewer.inputs) {
      if (!source.later_shapes.empty()) source.later_shapes = {source.later_shapes[kept]};
    }
    search.offer(std::move(fewer));
  }
}

void shrink_nodes(Search& search) {
  const size_t count = search.best().graph.nodes.size();
  if (count == 1) return;
  const size_t suspect = suspect_node(search.result());
  NodeSubsets subsets(search);
  for (size_t i = 0; i < count; ++i) {
    std::vector<bool> alone(count);
    alone[(suspect + i) % count] = true;
    if (subsets.offer(alone)) return;
  }
  std::vector<bool> kept(count, true);
  for (size_t length = count / 2; length > 0; length /= 2) {
    for (size_t end = count; end > 0; end -= std::min(end, length)) {
      std::vector<bool> fewer = kept;
      for (size_t node = end - std::min(end, length); node < end; ++node) fewer[node] = false;
      if (fewer != kept && subsets.offer(fewer)) kept = fewer;
    }
  }
}

}  // namespace opgauge
