#include "vulkan/executorch/lowering.h"

#include <array>
#include <map>
#include <string>
#include <utility>

#include <executorch/backends/vulkan/runtime/graph/ops/OperatorRegistry.h>

#include "vulkan/executorch/claims.h"
#include "vulkan/executorch/device_memory.h"
#include "vulkan/executorch/exported_data.h"

namespace opgauge::executorch {
namespace {

namespace utils = vkcompute::utils;
using vkcompute::ValueRef;

constexpr int64_t kSmallUpload = 1 << 15;

/// By Layout. A buffer is contiguous, which ExecuTorch calls width-packed.
constexpr std::array kPackings = {utils::kWidthPacked, utils::kWidthPacked, utils::kHeightPacked,
                                  utils::kChannelsPacked};

/// Int8 activations lie in buffers, in blocks. Each of a case's layouts stands for one such form.
constexpr std::array kInt8Packings = {utils::kPackedInt8_4C1W, utils::kPackedInt8_4W,
                                      utils::kPackedInt8_4H4W, utils::kPackedInt8_4W4C};

/// PyTorch takes one number for both dims of a window; the exporter writes out the pair.
bool is_window(const Graph& graph, const Node& node, const Argument& argument) {
  static constexpr std::array kNames = {"kernel_size", "stride", "padding", "dilation",
                                        "output_padding"};
  const bool in_1d =
      node.op == "aten.convolution.default" && graph[node.value("input")].type.rank() == 3;
  return !in_1d && std::ranges::count(kNames, argument.name) > 0;
}

class Lowering {
 public:
  Lowering(const BuildRequest& request, vkcompute::ComputeGraph& target)
      : request_(request), graph_(request.graph), target_(target), copies_(graph_.values.size()) {
    lowered_.inputs.resize(graph_.input_count);
  }

  void add_node(size_t position, Layout layout) {
    const Node& node = graph_.nodes[position];
    const Claim& claim = claim_for(node.op);
    if (node.op == "llama.update_cache.default") return add_cache_update(position, layout);
    if (claim.traits.has(Trait::Unlisted) && !VK_HAS_OP(node.op)) {
      throw Unsupported("this ExecuTorch does not register " + node.op);
    }

    std::vector<ValueRef> arguments;
    for (const Argument& each : node.arguments) {
      arguments.push_back(argument(position, each, layout));
    }
    for (int i = 0; i < claim.omitted_arguments; ++i) arguments.push_back(target_.add_none());
    arguments.push_back(add_outputs(node, layout));
    call(node.op, arguments);
  }

  LoweredGraph finish() {
    for (const ValueId output : graph_.outputs) target_.set_output_tensor(original(output));
    return std::move(lowered_);
  }

 private:
  /// A value's tensors; the first is the original.
  using Copies = std::vector<std::pair<Layout, ValueRef>>;

  Copies& copies_of(ValueId value) { return copies_[static_cast<size_t>(value)]; }
  ValueRef original(ValueId value) { return copies_of(value).front().second; }
  LoweredInput& input_of(ValueId value) { return lowered_.inputs[static_cast<size_t>(value)]; }

  void call(const std::string& op, const std::vector<ValueRef>& arguments) {
    VK_GET_OP_FN(op)(target_, arguments);
  }

  ValueRef add_tensor(const TensorType& type, Layout layout, bool poisoned = true) {
    const bool int8 = type.dtype == DType::Int8;
    const auto storage = layout == Layout::Buffer || int8 ? utils::kBuffer : utils::kTexture3D;
    const auto packing = (int8 ? kInt8Packings : kPackings)[static_cast<size_t>(layout)];
    return target_.add_tensor(type.shape, scalar_type_of(type.dtype), storage, packing,
                              poisoned ? unused_shared_object(target_) : -1);
  }

  ValueRef add_copy(ValueId value, Layout layout, bool poisoned = true) {
    const ValueRef tensor = add_tensor(graph_[value].type, layout, poisoned);
    copies_of(value).emplace_back(layout, tensor);
    return tensor;
  }

  ValueRef add_constant(Tensor data) {
    const Tensor& kept = lowered_.constants.emplace_back(std::move(data));
    return target_.add_tensorref(kept.shape(), scalar_type_of(kept.dtype()), kept.bytes().data());
  }

  /// An input lies as its first reader wants it, unless it has a layout of its own.
  void add_input(ValueId value, Layout readers_layout) {
    const Layout layout = graph_[value].layout.value_or(readers_layout);
    const int64_t max_extent = target_.context()->adapter_ptr()->max_texture3d_dim();
    if (!fits(graph_[value].type.shape, layout, max_extent) && layout != readers_layout) {
      throw Unsupported(graph_[value].name + " does not fit a texture");
    }
    if (graph_[value].constant) {
      const ValueRef data = add_constant(narrowed(request_.inputs[static_cast<size_t>(value)]));
      call("et_vk.prepack.default", {data, add_copy(value, layout, /*poisoned=*/false)});
    } else {
      input_of(value).slot = target_.inputs().size();
      add_upload(add_copy(value, layout));
    }
  }

  /// ExecuTorch fits each work group to the shape, at the price of a pipeline for each. Small
  /// uploads to textures all get one size, since compiling costs more than the idle invocations.
  void add_upload(ValueRef tensor) {
    vkcompute::GraphConfig& config = target_.graphconfig();
    config.local_wg_size_override = {8, 2, 1};
    config.enable_local_wg_size_override =
        !target_.is_buffer_storage(tensor) && target_.numel_of(tensor) <= kSmallUpload;
    target_.set_input_tensor(tensor);
    config.enable_local_wg_size_override = false;
  }

  ValueRef tensor_in(ValueId value, Layout layout) {
    if (copies_of(value).empty()) add_input(value, layout);
    for (const auto& [its_layout, tensor] : copies_of(value)) {
      if (its_layout == layout) return tensor;
    }
    const ValueRef copy = add_copy(value, layout);
    call("aten.clone.default", {original(value), target_.add_none(), copy});
    return copy;
  }

  ValueRef as_float32(ValueId value, Layout layout) {
    const TensorType& type = graph_[value].type;
    if (type.dtype == DType::Float32) return tensor_in(value, layout);

    const Layout cast_layout = is_floating(type.dtype) ? layout : Layout::Buffer;
    const ValueRef none = target_.add_none();
    const ValueRef source = tensor_in(value, cast_layout);
    const ValueRef cast = add_tensor({DType::Float32, type.shape}, cast_layout);
    call("aten._to_copy.default", {source, none, none, none, none, none, none, cast});
    if (cast_layout == layout) return cast;
    const ValueRef copy = add_tensor({DType::Float32, type.shape}, layout);
    call("aten.clone.default", {cast, none, copy});
    return copy;
  }

  /// Ops that share a weight share its TensorRef, as they do in an exported model.
  ValueRef weight(const Node& node, const std::string& name, ValueId value) {
    Tensor data = exported_weight(graph_, node, name, request_.inputs);
    // What is derived from the weights may change from run to run without effect.
    if (name == "weight_sums") return add_constant(std::move(data));
    input_of(value).packed = true;
    const auto [known, is_new] = weights_.try_emplace(data.bytes().data());
    if (is_new) known->second = add_constant(std::move(data));
    return known->second;
  }

  ValueRef tensor_argument(const Node& node, const std::string& name, Layout layout) {
    const Claim& claim = claim_for(node.op);
    const ValueId value = node.value(name);
    if (claim.is_weight(name) || (claim.may_be_weight(name) && graph_[value].constant)) {
      return weight(node, name, value);
    }
    if (claim.traits.has(Trait::Promotes)) {
      const std::vector<ValueId> operands = node.inputs();
      if (graph_[operands.front()].type.dtype != graph_[operands.back()].type.dtype) {
        return as_float32(value, layout);
      }
    }
    return tensor_in(value, name == "grid" ? Layout::Buffer : layout);
  }

  ValueRef tensor_list(const ValueList& values, Layout layout) {
    std::vector<ValueRef> tensors;
    for (const std::optional<ValueId>& value : values) {
      tensors.push_back(value ? tensor_in(*value, layout) : target_.add_none());
    }
    return target_.add_value_list(std::move(tensors));
  }

  ValueRef start_position(size_t node) {
    const auto start = static_cast<int32_t>(graph_.nodes[node].integer("start_pos"));
    return lowered_.positions.emplace_back(LoweredPosition{node, target_.add_symint(start)}).symint;
  }

  ValueRef argument(size_t position, const Argument& given, Layout layout) {
    const Node& node = graph_.nodes[position];
    const ArgumentValue& value = given.value;
    if (given.name == "start_pos") return start_position(position);
    if (std::holds_alternative<ValueId>(value)) return tensor_argument(node, given.name, layout);
    if (const auto* list = std::get_if<ValueList>(&value)) return tensor_list(*list, layout);
    if (const auto* flag = std::get_if<bool>(&value)) return target_.add_scalar(*flag);
    if (const auto* whole = std::get_if<int64_t>(&value)) return target_.add_scalar(*whole);
    if (const auto* real = std::get_if<double>(&value)) return target_.add_scalar(*real);
    if (const auto* text = std::get_if<std::string>(&value)) {
      return target_.add_string(std::string(*text));
    }
    if (const auto* reals = std::get_if<RealList>(&value)) {
      return target_.add_scalar_list(RealList(*reals));
    }
    if (const auto* list = std::get_if<IntList>(&value)) {
      const bool pair = list->size() == 1 && is_window(graph_, node, given);
      return target_.add_scalar_list(pair ? IntList(2, list->front()) : IntList(*list));
    }
    return target_.add_none();  // None, or a dtype: ops read that from their output.
  }

  /// The op's last argument: a tensor, or a list of them.
  ValueRef add_outputs(const Node& node, Layout layout) {
    std::vector<ValueRef> tensors;
    for (const ValueId output : node.outputs) {
      const bool statistic = !tensors.empty() && node.op == "aten.native_group_norm.default";
      tensors.push_back(add_copy(output, statistic ? Layout::Buffer : layout));
    }
    const bool single = tensors.size() == 1 && node.op != "aten.split_with_sizes_copy.default";
    return single ? tensors.front() : target_.add_value_list(std::move(tensors));
  }

  /// The op works in place, so it gets a copy of the cache, which is then the node's output.
  void add_cache_update(size_t position, Layout layout) {
    const Node& node = graph_.nodes[position];
    const ValueRef update = tensor_in(node.value("value"), layout);
    const ValueRef before = tensor_in(node.value("cache"), layout);
    const ValueRef after = add_outputs(node, layout);
    call("aten.clone.default", {before, target_.add_none(), after});
    call("update_cache.default", {update, after, start_position(position), target_.add_none()});
  }

  const BuildRequest& request_;
  const Graph& graph_;
  vkcompute::ComputeGraph& target_;
  std::vector<Copies> copies_;

  /// By the address of their data.
  std::map<const std::byte*, ValueRef> weights_;
  LoweredGraph lowered_;
};

}  // namespace

LoweredGraph lower(const BuildRequest& request, std::span<const Layout> layouts,
                   vkcompute::ComputeGraph& target) {
  Lowering lowering(request, target);
  for (size_t node = 0; node < layouts.size(); ++node) lowering.add_node(node, layouts[node]);
  return lowering.finish();
}

}  // namespace opgauge::executorch
