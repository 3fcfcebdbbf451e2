#include "harness/runner/performance.h"

namespace opgauge {
namespace {

std::vector<Tensor> read_outputs(Program& program, const Graph& graph) {
  std::vector<Tensor> tensors;
  tensors.reserve(graph.outputs.size());
  for (size_t i = 0; i < graph.outputs.size(); ++i) tensors.push_back(program.read_output(i));
  return tensors;
}

}  // namespace

Performance::Performance(Delegate& delegate, Script& script, Layout layout)
    : delegate_(delegate), script_(script), layout_(layout) {
  program_ = start(script[0].graph(), false);
}

std::unique_ptr<Program> Performance::start(const Graph& graph, bool traced) {
  std::unique_ptr<Program> program =
      delegate_.build({graph, layout_, script_[0].inputs(), *script_.source().origin.file, traced});
  queue_run(*program, 0);
  return program;
}

void Performance::queue_run(Program& program, size_t run) {
  const Expectation& expectation = script_[run];
  for (size_t input = 0; input < expectation.inputs().size(); ++input) {
    if (!expectation.graph().values[input].constant) {
      program.set_input(input, expectation.inputs()[input]);
    }
  }
  program.execute();
}

std::vector<Outputs> Performance::read() {
  std::vector<Outputs> outputs(script_.size());
  for (size_t run = 0; run < script_.size(); ++run) {
    if (run > 0) {
      program_->resize(script_[run].graph());
      queue_run(*program_, run);
    }
    outputs[run].tensors = read_outputs(*program_, script_[run].graph());
  }
  program_.reset();
  return outputs;
}

std::vector<Outputs> Performance::finish(Tolerances& tolerances) {
  std::vector<Outputs> outputs = read();
  if (script_.needs_traces(outputs, tolerances, layout_)) add_traces(outputs);
  return outputs;
}

void Performance::add_traces(std::vector<Outputs>& outputs) {
  std::deque<Graph> graphs = {traced_graph(script_[0].graph())};
  try {
    const std::unique_ptr<Program> program = start(graphs[0], true);
    for (size_t run = 0; run < script_.size(); ++run) {
      if (run > 0) {
        program->resize(graphs.emplace_back(traced_graph(script_[run].graph())));
        queue_run(*program, run);
      }
      outputs[run].trace = read_outputs(*program, graphs[run]);
    }
  } catch (const Unsupported&) {
    // The runs that have no trace are judged end to end alone.
  }
}

}  // namespace opgauge
