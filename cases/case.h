// A case after its sweeps and dtypes have been multiplied out. Its layouts stay together, because
// they share their inputs and so their reference result.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "cases/fill.h"
#include "cases/generation.h"
#include "cases/graph.h"
#include "cases/stored_tensor.h"

namespace opgauge {

/// Where a tensor's elements come from. Only inline data is held in memory.
struct TensorSource {
  TensorType type;
  std::variant<Fill, Tensor, StoredTensor> data;

  /// The shapes after the first, where the case lists several (`"shapes"`). None is larger than
  /// `type.shape` on any dim, and all tensors of a case that list shapes list equally many.
  std::vector<Shape> later_shapes;
};

/// A place in a JSON file.
struct Origin {
  std::shared_ptr<const std::filesystem::path> file;

  /// A JSON pointer, such as `/cases/3`.
  std::string pointer;

  /// `FILE:LINE:COLUMN` of the value at `pointer + below`, or of its nearest parent that exists.
  /// It reads the file again, so it is for messages.
  std::string locate(const std::string& below = "") const;
};

/// What a name may not hold, since ids are listed one a line.
constexpr bool is_control(char letter) {
  return static_cast<uint8_t>(letter) < 0x20 || letter == 0x7F;
}

struct Case {
  /// `FILE-STEM/NAME[/SWEPT-VALUES]/DTYPE`.
  std::string name;
  Origin origin;
  DType dtype = DType::Float32;
  std::vector<Layout> layouts;
  std::vector<std::string> tags;

  /// Whether it was written with `nodes`, rather than with `op` and `args`.
  bool written_as_graph = false;

  /// Whether the graph stands for one op, whose outputs are those of the last node.
  bool fused = false;
  Graph graph;

  /// One for each input of the graph.
  std::vector<TensorSource> inputs;

  /// A third party's outputs, if any.
  std::vector<TensorSource> expected;

  /// Set if the graph is a decoder that generates tokens.
  std::optional<Generation> generation;

  std::string id(Layout layout) const;

  /// The op's name; `graph` for a graph case.
  std::string op() const;

  /// How many times the graph runs: once, or at each listed shape and then at the first again.
  size_t run_count() const;

  /// The shape of an input on a run.
  const Shape& input_shape(size_t input, size_t run) const;

  /// An input's data. What is generated is new on each run, unless it is constant.
  Tensor input(size_t input, uint64_t seed, size_t run = 0) const;
  std::vector<Tensor> all_inputs(uint64_t seed, size_t run = 0) const;
};

/// The tensor of a source that is inline or stored, in the source's dtype.
Tensor load(const TensorSource& source);

}  // namespace opgauge
