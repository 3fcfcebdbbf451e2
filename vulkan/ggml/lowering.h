// Turns a bound graph into ggml's. It needs no device: whether the back end takes each node is
// asked afterwards.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ggml-cpp.h>

#include "cases/graph.h"
#include "vulkan/ggml/array.h"

namespace opgauge::ggml {

struct LoweredInput {
  /// Null if only its shape matters.
  ggml_tensor* tensor = nullptr;

  /// Indices are int32 in ggml, and never count from the end.
  bool holds_indices = false;
};

class Lowering {
 public:
  /// Says Unsupported for what ggml cannot express.
  explicit Lowering(const Graph& graph);

  ggml_context* context() const { return context_.get(); }
  const Graph& graph() const { return graph_; }
  const std::vector<LoweredInput>& inputs() const { return inputs_; }

  /// Null for an output without elements.
  const std::vector<ggml_tensor*>& outputs() const { return outputs_; }

  Array data(ValueId value);
  Array indices(ValueId value);

 private:
  void lower(const Node& node);
  bool shares_memory_with_operand(const Array& result, const Node& node) const;
  Array find(ValueId value, ggml_type type);

  const Graph& graph_;
  ggml_context_ptr context_;
  std::vector<Array> values_;
  std::vector<LoweredInput> inputs_;
  std::vector<ggml_tensor*> outputs_;
};

/// One node, as its operator sees it.
class Call {
 public:
  Call(Lowering& lowering, const Node& node) : lowering_(lowering), node_(node) {}

  /// The arguments: `call->integer("dim")`.
  const Node* operator->() const { return &node_; }
  ggml_context* context() const { return lowering_.context(); }

  const TensorType& type(ValueId value) const { return lowering_.graph()[value].type; }
  const TensorType& type(std::string_view name) const { return type(node_.value(name)); }
  const TensorType& output(size_t position = 0) const { return type(node_.outputs[position]); }

  /// In its own type.
  Array data(ValueId value) const { return lowering_.data(value); }
  Array data(std::string_view name) const { return data(node_.value(name)); }
  Array indices(ValueId value) const { return lowering_.indices(value); }
  Array indices(std::string_view name) const { return indices(node_.value(name)); }

  /// An operand of arithmetic: float16 stays, and all else is float32. Says Unsupported if the
  /// result is not a float, since ggml has no integer arithmetic.
  Array number(std::string_view name) const;

  /// The same, always in float32.
  Array number32(std::string_view name) const { return number(name).widened(); }

  /// The node that computes an argument, so that two nodes can become one of ggml's.
  std::optional<Call> producer(std::string_view name) const;

 private:
  Lowering& lowering_;
  const Node& node_;
};

/// An operator's results. Each is then given the shape and the type of its output, and is copied
/// if it is only a view of an operand.
struct Results : std::vector<Array> {
  using vector::vector;
  Results(const Array& only) : vector{only} {}  // NOLINT(google-explicit-constructor)
};

using Operators = std::map<std::string, std::function<Results(const Call&)>, std::less<>>;

const Operators& all_operators();

void add_pointwise_operators(Operators& table);
void add_move_operators(Operators& table);
void add_row_operators(Operators& table);
void add_product_operators(Operators& table);
void add_image_operators(Operators& table);

}  // namespace opgauge::ggml
