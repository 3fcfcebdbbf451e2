#include "vulkan/executorch/claims.h"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/core.h>

#include "vulkan/delegate.h"

namespace opgauge::executorch {
namespace {

constexpr size_t kMaxTextureRank = 4;

/// The tensors that a node reads while it runs, and those that it writes.
std::vector<ValueId> runtime_values(const Node& node, const Claim& claim) {
  std::vector<ValueId> values = node.inputs();
  for (const Argument& argument : node.arguments) {
    const auto* value = std::get_if<ValueId>(&argument.value);
    if (value != nullptr && claim.is_weight(argument.name)) std::erase(values, *value);
  }
  values.insert(values.end(), node.outputs.begin(), node.outputs.end());
  return values;
}

void check_dtype(const Graph& graph, const Node& node, ValueId value, DTypeSet claimed) {
  const DType dtype = graph[value].type.dtype;
  if (claimed.has(dtype)) return;
  throw Unsupported(fmt::format("ExecuTorch does not claim {} for {}", node.op, name_of(dtype)));
}

void check_dtypes(const Graph& graph, const Node& node, const Claim& claim) {
  for (const Argument& argument : node.arguments) {
    if (const auto* list = std::get_if<ValueList>(&argument.value)) {
      for (const std::optional<ValueId>& value : *list) {
        if (value) check_dtype(graph, node, *value, claim.dtypes);
      }
    }
    const auto* value = std::get_if<ValueId>(&argument.value);
    const bool selects = argument.name == "condition" || argument.name == "indices";
    if (value != nullptr && !selects && !claim.is_weight(argument.name)) {
      check_dtype(graph, node, *value, claim.dtypes);
    }
  }
  for (const ValueId output : node.outputs) {
    check_dtype(graph, node, output, claim.dtypes | claim.results);
  }
}

void check_ranks(const Graph& graph, const Node& node, const Claim& claim) {
  for (const ValueId value : runtime_values(node, claim)) {
    const TensorType& type = graph[value].type;
    if (type.shape.size() <= kMaxTextureRank) continue;
    // Packed int8 tensors of more dims cannot be copied to or from the host.
    if (!claim.traits.has(Trait::HighRank) || type.dtype == DType::Int8) {
      throw Unsupported(fmt::format("ExecuTorch does not claim {} above rank 4", node.op));
    }
  }
}

/// Sets `refusal` if the node cannot run in `wanted`.
Layout layout_for(const Graph& graph, const Node& node, Layout wanted, int64_t max_extent,
                  std::string& refusal) {
  const Claim& claim = claim_for(node.op);
  check_dtypes(graph, node, claim);
  check_ranks(graph, node, claim);
  const LayoutSet claimed = claim.condition ? claim.condition(graph, node) : claim.layouts;
  const std::vector<ValueId> values = runtime_values(node, claim);
  const auto usable = [&](Layout layout) {
    return claimed.has(layout) && std::ranges::all_of(values, [&](ValueId value) {
             return fits(graph[value].type.shape, layout, max_extent);
           });
  };
  if (usable(wanted)) return wanted;

  refusal = claimed.has(wanted)
                ? fmt::format("a texture holds 4 dims and {} texels a side", max_extent)
                : fmt::format("ExecuTorch does not claim this {} as {}", node.op, name_of(wanted));
  // The partitioner prefers textures.
  for (const Layout other :
       {Layout::WidthPacked, Layout::ChannelsPacked, Layout::HeightPacked, Layout::Buffer}) {
    if (usable(other)) return other;
  }
  throw Unsupported(refusal);
}

}  // namespace

bool Claim::is_weight(std::string_view argument) const {
  return std::ranges::count(weights, argument) > 0;
}

bool Claim::may_be_weight(std::string_view argument) const {
  return std::ranges::count(optional_weights, argument) > 0;
}

bool fits(const Shape& shape, Layout layout, int64_t max_extent) {
  if (layout == Layout::Buffer) return true;
  if (shape.size() > kMaxTextureRank) return false;
  std::array<int64_t, kMaxTextureRank> whcn = {1, 1, 1, 1};
  std::ranges::reverse_copy(shape, whcn.begin());
  int64_t& packed = whcn[static_cast<size_t>(layout) - static_cast<size_t>(Layout::WidthPacked)];
  packed = (packed + 3) / 4;
  return std::max({whcn[0], whcn[1], whcn[2] * whcn[3]}) <= max_extent;
}

std::vector<Layout> plan_layouts(const Graph& graph, Layout wanted, int64_t max_extent) {
  std::vector<Layout> layouts;
  std::string refusal;
  bool any_as_asked = false;
  for (const Node& node : graph.nodes) {
    const Layout asked = graph[node.outputs.front()].layout.value_or(wanted);
    layouts.push_back(layout_for(graph, node, asked, max_extent, refusal));
    any_as_asked |= layouts.back() == asked;
  }
  if (!any_as_asked) throw Unsupported(refusal);
  return layouts;
}

}  // namespace opgauge::executorch
