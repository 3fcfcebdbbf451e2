// Builds a case's graph in a ComputeGraph as ExecuTorch's exporter would: constants are prepacked,
// mixed dtypes are cast, and a clone stands wherever two nodes differ in layout.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <executorch/backends/vulkan/runtime/graph/ComputeGraph.h>

#include "vulkan/delegate.h"

namespace opgauge::executorch {

struct LoweredInput {
  /// The position in `ComputeGraph::inputs`, if a node reads it while it runs.
  std::optional<size_t> slot;

  /// Whether a node has built its data into the graph.
  bool packed = false;
};

/// A `start_pos` argument, which may change from run to run.
struct LoweredPosition {
  size_t node;
  vkcompute::ValueRef symint;
};

struct LoweredGraph {
  std::vector<LoweredInput> inputs;
  std::vector<LoweredPosition> positions;

  /// What the ComputeGraph points to until it is prepacked.
  std::vector<Tensor> constants;
};

/// `layouts` has one layout for each node. The outputs of `target` are those of the request.
LoweredGraph lower(const BuildRequest& request, std::span<const Layout> layouts,
                   vkcompute::ComputeGraph& target);

}  // namespace opgauge::executorch
