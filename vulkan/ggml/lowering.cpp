#include "vulkan/ggml/lowering.h"

#include <algorithm>

#include <fmt/core.h>

#include "vulkan/delegate.h"

namespace opgauge::ggml {
namespace {

/// A context has a fixed size, and overfilling it aborts. The most that an operator takes is a
/// `flip` of eight dims.
ggml_context* make_context(const Graph& graph) {
  constexpr size_t kTensorsPerNode = 192;
  constexpr size_t kTensorsPerOperand = 8;
  size_t tensors = 0;
  for (const Node& node : graph.nodes) {
    tensors += kTensorsPerNode + kTensorsPerOperand * (node.inputs().size() + node.outputs.size());
  }
  return ggml_init({.mem_size = tensors * ggml_tensor_overhead(), .no_alloc = true});
}

}  // namespace

const Operators& all_operators() {
  static const Operators operators = [] {
    Operators table;
    add_pointwise_operators(table);
    add_move_operators(table);
    add_row_operators(table);
    add_product_operators(table);
    add_image_operators(table);
    return table;
  }();
  return operators;
}

Lowering::Lowering(const Graph& graph)
    : graph_(graph),
      context_(make_context(graph)),
      values_(graph.values.size()),
      inputs_(graph.input_count) {
  for (const Node& node : graph.nodes) lower(node);
  for (const ValueId output : graph.outputs) {
    const Array& result = values_[static_cast<size_t>(output)];
    outputs_.push_back(result.tensor());
    // Fusion may leave any other tensor unwritten.
    if (result.tensor() != nullptr) ggml_set_output(result.owner());
  }
}

void Lowering::lower(const Node& node) {
  const auto found = all_operators().find(node.op);
  if (found == all_operators().end()) {
    throw Unsupported(fmt::format("ggml has no operator that means {}", node.op));
  }
  const auto has_elements = [&](ValueId value) { return graph_[value].type.count() > 0; };
  need(std::ranges::any_of(node.outputs, has_elements), "ggml runs nothing for an empty result");

  const Results results = found->second(Call(*this, node));
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (!has_elements(node.outputs[i])) continue;
    const auto& [dtype, shape] = graph_[node.outputs[i]].type;
    Array result = results.at(i);
    if (shares_memory_with_operand(result, node)) result = result.copy();
    const bool is_position = dtype == DType::Int64 && result.type() == GGML_TYPE_I32 &&
                             result.tensor()->op == GGML_OP_ARGMAX;
    values_[static_cast<size_t>(node.outputs[i])] =
        (is_position ? result : result.as(type_of(dtype))).reshaped(shape);
  }
}

bool Lowering::shares_memory_with_operand(const Array& result, const Node& node) const {
  return std::ranges::any_of(node.inputs(), [&](ValueId value) {
    const Array& operand = values_[static_cast<size_t>(value)];
    return operand.tensor() != nullptr && operand.owner() == result.owner();
  });
}

Array Lowering::find(ValueId value, ggml_type type) {
  need(graph_[value].type.count() > 0, "ggml cannot bind an empty operand");
  const auto position = static_cast<size_t>(value);
  if (values_[position].tensor() == nullptr) {
    values_[position] = Array::leaf(context(), type, graph_[value].type.shape);
    inputs_.at(position).tensor = values_[position].tensor();
    ggml_set_input(values_[position].tensor());
  }
  return values_[position];
}

Array Lowering::data(ValueId value) { return find(value, type_of(graph_[value].type.dtype)); }

Array Lowering::indices(ValueId value) {
  const DType dtype = graph_[value].type.dtype;
  need(dtype == DType::Int32 || dtype == DType::Int64, "ggml has no mask indices");
  if (graph_.is_input(value)) inputs_[static_cast<size_t>(value)].holds_indices = true;
  return find(value, GGML_TYPE_I32);
}

Array Call::number(std::string_view name) const {
  need(is_floating(output().dtype), "ggml has no integer arithmetic");
  const Array operand = data(name);
  return operand.type() == GGML_TYPE_I32 ? operand.as(GGML_TYPE_F32) : operand;
}

std::optional<Call> Call::producer(std::string_view name) const {
  const std::vector<ValueId> wanted = {node_.value(name)};
  const std::vector<Node>& nodes = lowering_.graph().nodes;
  const auto found = std::ranges::find(nodes, wanted, &Node::outputs);
  if (found == nodes.end()) return std::nullopt;
  return Call(lowering_, *found);
}

}  // namespace opgauge::ggml
