// Changes one size of a graph, and with it those that must follow. No op is known here: `bind`
// alone tells which sizes belong together. `shrink` and `fuzz` both reshape cases this way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/graph.h"

namespace opgauge {

/// A dim of an input, or a whole number among a node's arguments that may be a size.
struct SizeSlot {
  /// The input's position, or the node's.
  size_t owner = 0;
  std::optional<size_t> argument;

  /// In the shape or list.
  size_t position = 0;

  int64_t& in(Graph& graph) const;
  int64_t of(const Graph& graph) const;
  bool operator==(const SizeSlot&) const = default;
};

/// The dims first.
std::vector<SizeSlot> size_slots(const Graph& graph);

/// Whether an argument of this name numbers dims.
bool names_dims(const std::string& argument);

/// Binds the graph without looking at any data. Gives the reason if it is not valid.
std::optional<std::string> rebind(Graph& graph, DType case_dtype);

/// A few different bound graphs in which `slot` is `size`. In the first, all dims that were equal
/// still are, if that is valid.
std::vector<Graph> with_size(const Graph& graph, DType case_dtype, const SizeSlot& slot,
                             int64_t size);

}  // namespace opgauge
