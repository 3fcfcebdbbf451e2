// What the lowering of one node works with, and the table in which each family of ops enters its
// lowerings.
#pragma once

#include <functional>
#include <string_view>
#include <unordered_map>

#include "cases/graph.h"
#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

struct Call {
  Plan& plan;
  const Node& node;

  ValueId output(size_t position = 0) const { return node.outputs.at(position); }
  DType output_dtype() const { return plan.dtype(output()); }
  Shape output_shape() const { return plan.shape(output()); }

  View view(std::string_view name) const { return plan.view(node.value(name)); }
  Shape shape(std::string_view name) const { return plan.shape(node.value(name)); }
  Operand optional(std::string_view name) const {
    return node.has(name) ? Operand(node.value(name)) : std::nullopt;
  }

  /// The argument `name` as a dim of `self`, counted from the front.
  int64_t dim(std::string_view name = "dim") const {
    return wrap_dim(node.integer(name), std::ssize(shape("self")));
  }
};

/// Adds the steps that write the node's outputs.
using Lowering = std::function<void(const Call&)>;
using Lowerings = std::unordered_map<std::string_view, Lowering>;

Lowerings attention_lowerings();
Lowerings convolution_lowerings();
Lowerings creation_lowerings();
Lowerings indexing_lowerings();
Lowerings move_lowerings();
Lowerings norm_lowerings();
Lowerings pointwise_lowerings();
Lowerings pooling_lowerings();
Lowerings product_lowerings();
Lowerings quantized_lowerings();
Lowerings reduction_lowerings();
Lowerings resampling_lowerings();

}  // namespace opgauge::builtin
