// One use of an operator, as its shape rule and its code see it.
#pragma once

#include <functional>
#include <string_view>

#include "cases/graph.h"
#include "reference/precision.h"

namespace opgauge::reference {

/// Gives a value's data, or no tensor if it is not known yet.
using DataSource = std::function<Tensor(ValueId)>;

class Call {
 public:
  Call(const Graph& graph, const Node& node, const DataSource& data, const Precision& precision)
      : graph_(graph), node_(node), data_(data), precision_(precision) {}

  /// The arguments: `call->integer("dim")`.
  const Node* operator->() const { return &node_; }

  /// The declared type, which decides promotion and rounding.
  const TensorType& type(ValueId value) const { return graph_[value].type; }
  const TensorType& type(std::string_view name) const { return type(node_.value(name)); }
  const Shape& shape(std::string_view name) const { return type(name).shape; }

  /// In the `float` code the data has its declared dtype; in the `double` code all floating data
  /// is Float64. A shape rule may ask too, to check indices, and gets no tensor for a value that
  /// another node computes.
  Tensor data(ValueId value) const { return data_(value); }
  Tensor data(std::string_view name) const { return data(node_.value(name)); }

  /// The data converted to `T`.
  template <class T>
  Tensor data_as(std::string_view name) const {
    return data(name).to(kDTypeOf<T>);
  }

  /// What the shape rule gave. Not for the shape rule itself.
  const TensorType& output(size_t position = 0) const { return type(node_.outputs[position]); }

  const Precision& precision() const { return precision_; }

 private:
  const Graph& graph_;
  const Node& node_;
  const DataSource& data_;
  const Precision& precision_;
};

}  // namespace opgauge::reference
