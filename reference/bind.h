// Turns a graph as written into a bound graph (see cases/graph.h), and so checks it.
#pragma once

#include <string>
#include <utility>

#include "cases/error.h"
#include "reference/call.h"

namespace opgauge::reference {

/// A node that PyTorch would reject.
class BindError : public InputError {
 public:
  BindError(size_t node_position, std::string key_path, const std::string& cause)
      : InputError(cause), node(node_position), key(std::move(key_path)) {}

  size_t node;

  /// A JSON pointer below the node: `/op`, `/args`, `/args/dim` or `/outputs`.
  std::string key;
};

/// `inputs` is asked only for inputs whose values decide a shape or must lie in a range. Binding a
/// bound graph again, after the shapes of its inputs have changed, updates all other shapes.
void bind(Graph& graph, DType case_dtype, const DataSource& inputs);

}  // namespace opgauge::reference
