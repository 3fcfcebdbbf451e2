// The claims that depend on an op's arguments. Each gives the layouts that are claimed for this
// node, or throws Unsupported.
#pragma once

#include "cases/graph.h"
#include "vulkan/executorch/enum_set.h"

namespace opgauge::executorch {

LayoutSet cast_layouts(const Graph& graph, const Node& node);
LayoutSet convolution_layouts(const Graph& graph, const Node& node);
LayoutSet grid_sampler_layouts(const Graph& graph, const Node& node);
LayoutSet index_layouts(const Graph& graph, const Node& node);
LayoutSet quantized_convolution_layouts(const Graph& graph, const Node& node);
LayoutSet quantized_embedding_layouts(const Graph& graph, const Node& node);
LayoutSet quantized_linear_layouts(const Graph& graph, const Node& node);
LayoutSet reduction_layouts(const Graph& graph, const Node& node);
LayoutSet repeat_interleave_layouts(const Graph& graph, const Node& node);
LayoutSet variance_layouts(const Graph& graph, const Node& node);

}  // namespace opgauge::executorch
