// The computation of a case: values, and the nodes that compute them, in order. A single op is a
// graph of one node.
//
// The reader gives a graph as it was written. `reference::bind` then makes it a *bound* graph,
// which is what the reference and the delegates take: op names are canonical, each node has all
// its arguments in the schema's order with the schema's types, and every value has its type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cases/layout.h"
#include "cases/tensor.h"

namespace opgauge {

/// A position in `Graph::values`.
enum class ValueId : uint32_t {};

using None = std::monostate;
using IntList = std::vector<int64_t>;
using RealList = std::vector<double>;
using ValueList = std::vector<std::optional<ValueId>>;

/// A schema's `Scalar` stays the bool, integer or real that was written.
using ArgumentValue = std::variant<None, bool, int64_t, double, std::string, DType, ValueId,
                                   IntList, RealList, ValueList>;

struct Argument {
  std::string name;
  ArgumentValue value;

  bool operator==(const Argument&) const = default;
};

/// The accessors are for bound graphs, and throw std::logic_error if the schema says otherwise.
struct Node {
  std::string op;
  std::vector<Argument> arguments;
  std::vector<ValueId> outputs;

  const ArgumentValue& argument(std::string_view name) const;

  /// Whether the argument is other than None.
  bool has(std::string_view name) const;
  bool flag(std::string_view name) const;

  /// An `int`, or a `Scalar` rounded toward zero.
  int64_t integer(std::string_view name) const;

  /// A `float` or any `Scalar`.
  double real(std::string_view name) const;
  const std::string& text(std::string_view name) const;
  DType dtype(std::string_view name) const;
  const IntList& integers(std::string_view name) const;
  const RealList& reals(std::string_view name) const;
  ValueId value(std::string_view name) const;
  const ValueList& values(std::string_view name) const;

  /// Every value that the node reads, in the order of its arguments.
  std::vector<ValueId> inputs() const;

  bool operator==(const Node&) const = default;
};

struct Value {
  /// In a single-op case an input has its argument's name: `self`, or `tensors.1` in a list.
  std::string name;
  TensorType type;

  /// Set where the case gives this tensor a layout of its own.
  std::optional<Layout> layout;

  /// A weight: its data is known when the graph is built, and never changes.
  bool constant = false;

  bool operator==(const Value&) const = default;
};

struct Graph {
  /// The inputs come first, in order, so an input's position is its id.
  std::vector<Value> values;
  size_t input_count = 0;
  std::vector<Node> nodes;

  /// Computed values, each named once. A single-op case leaves these and its node's outputs empty
  /// until it is bound.
  std::vector<ValueId> outputs;

  const Value& operator[](ValueId id) const { return values[static_cast<size_t>(id)]; }
  Value& operator[](ValueId id) { return values[static_cast<size_t>(id)]; }
  /// Whether its outputs are those of its only node.
  bool is_single_op() const { return nodes.size() == 1 && nodes[0].outputs == outputs; }
  bool is_input(ValueId id) const { return static_cast<size_t>(id) < input_count; }

  ValueId add(Value value);

  bool operator==(const Graph&) const = default;
};

}  // namespace opgauge
