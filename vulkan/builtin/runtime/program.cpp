#include "vulkan/builtin/runtime/program.h"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "vulkan/builtin/ops/lower.h"

namespace opgauge::builtin {
namespace {

std::vector<Layout> choose_layouts(const Device& device, const BuildRequest& request) {
  std::vector<Layout> layouts;
  for (const Value& value : request.graph.values) {
    const Layout layout = value.layout.value_or(request.layout);
    // A back end may arrange weights as it likes, and those of real models outgrow a 3D texture.
    const bool movable = value.constant && !value.layout;
    const bool moved = movable && !device.obstacle_to({value.name, value.type, layout}).empty();
    layouts.push_back(moved ? Layout::Buffer : layout);
  }
  return layouts;
}

}  // namespace

BuiltinProgram::BuiltinProgram(std::shared_ptr<Context> context, const BuildRequest& request)
    : context_(std::move(context)),
      layouts_(choose_layouts(context_->device, request)),
      outputs_(request.graph.outputs),
      uploads_(request.graph.input_count) {
  BuiltinProgram::resize(request.graph);
  for (size_t input = 0; input < uploads_.size(); ++input) {
    if (request.graph.values[input].constant) {
      BuiltinProgram::set_input(input, request.inputs[input]);
    }
  }
}

void BuiltinProgram::resize(const Graph& graph) {
  const std::shared_ptr<const Executable> previous = executable_;
  executable_ =
      std::make_shared<Executable>(*context_, lower(graph, layouts_), graph, previous.get());
  for (size_t input = 0; previous && input < uploads_.size(); ++input) {
    if (previous->plan().tensors()[input].type != graph.values[input].type) uploads_[input] = {};
  }
}

void BuiltinProgram::set_input(size_t input, const Tensor& data) {
  SharedAllocation& upload = uploads_.at(input);
  const PlannedTensor& planned = executable_->plan().tensors()[input];
  if (data.type() != planned.type) {
    throw std::invalid_argument(fmt::format("input {} is {}, not {}", planned.name,
                                            describe(planned.type), describe(data.type())));
  }
  const Storage& storage = executable_->tensor(static_cast<ValueId>(input)).storage();
  upload = context_->staging.allocate(storage.total_bytes());
  pack(data, storage, upload->mapped);
}

void BuiltinProgram::execute() {
  // All that can run out comes first, so that no batch is left with half an execution.
  results_.reset();
  const auto results = std::make_shared<Results>();
  results->executable = executable_;
  results->guards = context_->staging.allocate(executable_->guard_bytes());
  for (const ValueId output : outputs_) {
    const Storage& storage = executable_->tensor(output).storage();
    results->outputs.push_back(context_->staging.allocate(storage.data_bytes()));
  }

  // Two executions of one program use the same memory, so they cannot share phases.
  Queue& queue = context_->queue;
  queue.close(last_batch_);
  last_batch_ = queue.keep(results);
  for (size_t input = 0; input < uploads_.size(); ++input) {
    if (!uploads_[input]) continue;
    executable_->tensor(static_cast<ValueId>(input)).upload(queue.phases()[0], *uploads_[input]);
    queue.keep(std::exchange(uploads_[input], nullptr));
  }
  Phase& last = executable_->enqueue(*results->guards);
  for (size_t output = 0; output < outputs_.size(); ++output) {
    executable_->tensor(outputs_[output]).download(last, *results->outputs[output]);
  }
  results_ = results;
}

Tensor BuiltinProgram::read_output(size_t output) {
  if (!results_) throw std::logic_error("an output is read before the program has executed");
  const Executable& executable = *results_->executable;
  context_->queue.wait(last_batch_);
  if (!results_->guards_checked) executable.check_guards(*results_->guards);
  results_->guards_checked = true;

  const ValueId id = outputs_.at(output);
  Tensor tensor(executable.plan()[id].type);
  unpack(results_->outputs[output]->mapped, executable.tensor(id).storage(), tensor);
  return tensor;
}

}  // namespace opgauge::builtin
