#include "vulkan/executorch/conditions.h"

#include <algorithm>
#include <numeric>
#include <string_view>

#include <fmt/core.h>

#include "vulkan/delegate.h"

namespace opgauge::executorch {
namespace {

void claim_only(bool condition, const Node& node, std::string_view what) {
  if (!condition) throw Unsupported(fmt::format("ExecuTorch claims {} only {}", node.op, what));
}

const TensorType& type_of(const Graph& graph, const Node& node, std::string_view argument) {
  return graph[node.value(argument)].type;
}

/// The dims of the argument `dim` (all, if it is None), counted from the last: 0 is the width.
IntList axes_of(const Node& node, int64_t rank) {
  const ArgumentValue& dim = node.argument("dim");
  IntList dims(rank);
  std::iota(dims.begin(), dims.end(), 0);
  if (const auto* list = std::get_if<IntList>(&dim)) dims = *list;
  if (const auto* single = std::get_if<int64_t>(&dim)) dims = {*single};
  for (int64_t& each : dims) each = each < 0 ? -1 - each : rank - 1 - each;
  return dims;
}

/// The first packing that leaves `axes` alone.
LayoutSet packed_elsewhere(const IntList& axes) {
  if (std::ranges::count(axes, 0) == 0) return {Layout::WidthPacked};
  if (std::ranges::count(axes, 1) == 0) return {Layout::HeightPacked};
  return kChannels;
}

bool is_row_vector(const Shape& shape) {
  return !shape.empty() && element_count(std::span(shape).first(shape.size() - 1)) == 1;
}

}  // namespace

LayoutSet cast_layouts(const Graph& graph, const Node& node) {
  const bool between_floats = is_floating(type_of(graph, node, "self").dtype) &&
                              is_floating(graph[node.outputs.front()].type.dtype);
  return between_floats ? kAnyLayout : kBuffer;
}

LayoutSet convolution_layouts(const Graph& graph, const Node& node) {
  const Shape& input = type_of(graph, node, "input").shape;
  if (input.size() != 3) {
    claim_only(input.front() == 1, node, "for a batch of 1 in 2D");
    return kChannels;
  }
  claim_only(!node.flag("transposed"), node, "untransposed in 1D");
  const Shape& weight = type_of(graph, node, "weight").shape;
  const bool depthwise = node.integer("groups") == input[1] && weight[0] == input[1];
  return weight[2] == 1 || depthwise ? kChannels | LayoutSet{Layout::HeightPacked} : kChannels;
}

LayoutSet grid_sampler_layouts(const Graph& /*graph*/, const Node& node) {
  claim_only(node.integer("interpolation_mode") == 0 && node.integer("padding_mode") == 1 &&
                 node.flag("align_corners"),
             node, "bilinear, with border padding and aligned corners");
  return kChannels;
}

LayoutSet index_layouts(const Graph& graph, const Node& node) {
  claim_only(type_of(graph, node, "self").rank() == 1, node, "on a vector");
  return kAnyLayout;
}

LayoutSet quantized_convolution_layouts(const Graph& graph, const Node& node) {
  const int64_t groups = node.integer("groups");
  const int64_t channels = type_of(graph, node, "weights").shape[0];
  const bool depthwise = groups == channels && groups == type_of(graph, node, "x").shape[1];
  claim_only(groups == 1 || groups == channels || channels / groups % 4 == 0, node,
             "for groups of a multiple of 4 output channels");
  claim_only(!depthwise, node, "where it is not depthwise, which is another op");
  return kBuffer | kChannels;
}

LayoutSet quantized_embedding_layouts(const Graph& graph, const Node& node) {
  claim_only(graph[node.outputs.front()].type.shape.back() % 32 == 0, node,
             "for rows of a multiple of 32");
  return kContiguous;
}

LayoutSet quantized_linear_layouts(const Graph& graph, const Node& node) {
  claim_only(graph[node.inputs().front()].type.shape.back() % 4 == 0, node,
             "for a multiple of 4 input channels");
  return kContiguous;
}

LayoutSet reduction_layouts(const Graph& graph, const Node& node) {
  const int64_t rank = type_of(graph, node, "self").rank();
  const IntList axes = axes_of(node, rank);
  const bool in_textures = node.flag("keepdim") && axes.size() <= 2;
  // The partitioner takes any reduction of a matrix to a row vector for one along its rows.
  const bool along_rows =
      axes == IntList{0} || (rank == 2 && is_row_vector(graph[node.outputs.front()].type.shape));
  claim_only(in_textures || along_rows, node, "over the last dim, or over two dims with keepdim");
  if (along_rows) return in_textures ? kAnyLayout : kBuffer;
  return axes.size() == 2 ? packed_elsewhere(axes) : kTextures;
}

LayoutSet repeat_interleave_layouts(const Graph& graph, const Node& node) {
  const int64_t rank = type_of(graph, node, "self").rank();
  claim_only(node.has("dim") && rank > 0, node, "along a dim");
  const int64_t axis = axes_of(node, rank).front();
  claim_only(axis < 3, node, "along the last three dims");
  if (axis == 0) return kChannels;
  return axis == 1 ? LayoutSet{Layout::WidthPacked, Layout::ChannelsPacked}
                   : LayoutSet{Layout::WidthPacked};
}

LayoutSet variance_layouts(const Graph& graph, const Node& node) {
  const TensorType& self = type_of(graph, node, "self");
  const IntList axes = axes_of(node, self.rank());
  claim_only(node.has("dim") && axes.size() == 1 && self.rank() > 0 && node.flag("keepdim"), node,
             "over one dim, with keepdim");
  const bool batched = self.rank() == 4 && self.shape[0] > 1;
  claim_only(axes[0] < (batched ? 2 : 3), node, "within one item of a batch, across no channels");
  return kContiguous | kChannels;
}

}  // namespace opgauge::executorch
