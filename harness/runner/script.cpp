#include "harness/runner/script.h"

#include <fmt/core.h>

#include "harness/binding.h"

namespace opgauge {

Script::Script(const Case& bound, const RunConfig& config) : source_(bound) {
  runs_.emplace_back(bound.graph, bound.dtype, bound.all_inputs(config.seed));
  for (size_t run = 1; run < bound.run_count(); ++run) {
    runs_.emplace_back(graph_of_run(bound, config.seed, run), bound.dtype,
                       bound.all_inputs(config.seed, run));
  }
}

std::string Script::describe(size_t run) const {
  if (runs_.size() == 1) return "";
  size_t resized = 0;
  while (source_.inputs[resized].later_shapes.empty()) ++resized;
  return fmt::format("on run {} of {}, with {} {}: ", run + 1, runs_.size(),
                     source_.graph.values[resized].name,
                     opgauge::describe(source_.input_shape(resized, run)));
}

}  // namespace opgauge
