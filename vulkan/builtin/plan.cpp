#include "vulkan/builtin/plan.h"

#include <utility>

#include <fmt/core.h>

#include "cases/limits.h"
#include "vulkan/delegate.h"

namespace opgauge::builtin {

Plan::Plan(const Graph& graph, const std::vector<Layout>& layouts) {
  for (size_t id = 0; id < graph.values.size(); ++id) {
    const Value& value = graph.values[id];
    // Vulkan has no empty image.
    tensors_.push_back(
        {value.name, value.type, value.type.count() == 0 ? Layout::Buffer : layouts[id]});
  }
}

ValueId Plan::scratch(DType dtype, Shape shape, Layout layout) {
  if (element_count(shape) > kMaxElements) {
    throw Unsupported(fmt::format("a scratch tensor of shape {} is past the limit of {} elements",
                                  describe(shape), kMaxElements));
  }
  tensors_.push_back({"scratch", {dtype, std::move(shape)}, layout});
  return static_cast<ValueId>(tensors_.size() - 1);
}

ValueId Plan::add(Step step) {
  const ValueId output = step.output;
  if (count(output) == 0) return output;
  step.walk = step.walk.merged();
  steps_.push_back(std::move(step));
  return output;
}

}  // namespace opgauge::builtin
