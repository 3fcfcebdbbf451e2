// A graph as kernel dispatches: what ops/ writes and runtime/ runs. It knows nothing of Vulkan.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/graph.h"
#include "vulkan/builtin/parameters.h"
#include "vulkan/builtin/view.h"
#include "vulkan/builtin/walk.h"

namespace opgauge::builtin {

/// With its output a kernel binds four tensors, which is what every device allows.
inline constexpr size_t kMaxInputs = 3;

/// What a kernel's `Number` holds.
enum class Domain : uint8_t {
  Bits,   ///< An element as stored, for moves.
  Real,   ///< A float32.
  Whole,  ///< An int64.
};

constexpr Domain domain_of(DType dtype) {
  return is_floating(dtype) ? Domain::Real : Domain::Whole;
}

using Operand = std::optional<ValueId>;

/// One dispatch, which writes all of one tensor.
struct Step {
  std::string_view kernel;
  std::string_view formula;
  Domain domain = Domain::Real;
  ValueId output{};
  std::array<Operand, kMaxInputs> inputs;
  Walk walk;
  Parameters parameters;

  /// Whether the inputs have the output's shape and layout, so that no walk is needed.
  bool aligned = false;

  /// Unless set, one for each four elements of the output.
  std::optional<int64_t> invocations;

  /// At most how many loop iterations one invocation makes, where that grows with the shapes.
  int64_t iterations = 0;
};

struct PlannedTensor {
  std::string name;
  TensorType type;
  Layout layout = Layout::Buffer;
};

class Plan {
 public:
  /// Starts with the graph's values and no steps.
  Plan(const Graph& graph, const std::vector<Layout>& layouts);

  const std::vector<PlannedTensor>& tensors() const { return tensors_; }
  const std::vector<Step>& steps() const { return steps_; }
  const PlannedTensor& operator[](ValueId id) const { return tensors_[static_cast<size_t>(id)]; }

  DType dtype(ValueId id) const { return (*this)[id].type.dtype; }
  Shape shape(ValueId id) const { return (*this)[id].type.shape; }
  int64_t count(ValueId id) const { return (*this)[id].type.count(); }
  View view(ValueId id) const { return {id, shape(id)}; }

  /// A tensor for a result that no graph value holds.
  ValueId scratch(DType dtype, Shape shape, Layout layout = Layout::Buffer);

  /// Returns the step's output. Leaves the step out if that is empty.
  ValueId add(Step step);

 private:
  std::vector<PlannedTensor> tensors_;
  std::vector<Step> steps_;
};

}  // namespace opgauge::builtin
