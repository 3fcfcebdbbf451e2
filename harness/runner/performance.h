// A script, played by a delegate in one layout.
#pragma once

#include <memory>
#include <vector>

#include "harness/runner/script.h"
#include "vulkan/delegate.h"

namespace opgauge {

class Performance {
 public:
  /// Builds the graph and queues its first run. Throws whatever the delegate throws.
  Performance(Delegate& delegate, Script& script, Layout layout);

  /// The outputs of every run, without traces. Call it once.
  std::vector<Outputs> read();

  /// Plays the script again on the traced build.
  void add_traces(std::vector<Outputs>& outputs);

  /// `read`, and `add_traces` if the script needs them under these tolerances.
  std::vector<Outputs> finish(Tolerances& tolerances);

 private:
  std::unique_ptr<Program> start(const Graph& graph, bool traced);
  void queue_run(Program& program, size_t run);

  Delegate& delegate_;
  Script& script_;
  Layout layout_;
  std::unique_ptr<Program> program_;
};

}  // namespace opgauge
