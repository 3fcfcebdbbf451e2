// What ExecuTorch 1.4.1 says that its Vulkan back end can run: whatever its partitioner accepts
// (op_registry.py), and whatever its own op tests cover. All of that is run, even where it is known
// to throw. The rest may crash or give garbage by design, so it is Unsupported.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cases/graph.h"
#include "vulkan/executorch/enum_set.h"

namespace opgauge::executorch {

enum class Trait : uint8_t {
  Resizes,

  /// Takes more than four dims, in buffers.
  HighRank,

  /// Where the operands' dtypes differ, the exporter casts them to float32.
  Promotes,

  /// The partitioner does not list it, so a release that lacks it has broken no promise.
  Unlisted,
};

struct Claim {
  LayoutSet layouts;

  /// Of the inputs other than weights, conditions and embedding indices.
  DTypeSet dtypes;
  EnumSet<Trait> traits;

  /// What an output may be, besides `dtypes`.
  DTypeSet results;

  /// Arguments that must be constant, because the op packs them while the graph is built.
  std::vector<std::string_view> weights;

  /// Arguments that the op packs by itself if they are constant.
  std::vector<std::string_view> optional_weights;

  /// How many arguments, such as `device`, follow those that a case has.
  int omitted_arguments = 0;

  /// Replaces `layouts` where the claim depends on the arguments. Throws Unsupported.
  LayoutSet (*condition)(const Graph&, const Node&) = nullptr;

  bool is_weight(std::string_view argument) const;
  bool may_be_weight(std::string_view argument) const;
};

/// Throws Unsupported if the back end does not have the op.
const Claim& claim_for(std::string_view op);

/// The layout that each node runs in: the one that the case asks for where that is claimed, and
/// otherwise one that is. Throws Unsupported if a node is not claimed at all, or if no node runs in
/// the layout asked for. `max_extent` is the device's longest side of a 3D image.
std::vector<Layout> plan_layouts(const Graph& graph, Layout wanted, int64_t max_extent);

/// Whether ExecuTorch can hold a tensor of this shape in this layout.
bool fits(const Shape& shape, Layout layout, int64_t max_extent);

}  // namespace opgauge::executorch
