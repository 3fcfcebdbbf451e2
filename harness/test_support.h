// What the tests of the harness share: runs of small case files, and delegates with planted faults.
// A run forks, so no test loads a driver in its own process.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "cases/test_support.h"
#include "harness/runner/run_suite.h"
#include "vulkan/builtin/builtin.h"

namespace opgauge::test {

inline const std::filesystem::path kBundled = OPGAUGE_SOURCE_DIR "/cases";

/// The built-in delegate on `cases`, under the default tolerances alone.
inline RunConfig config_for(const std::filesystem::path& cases) {
  return {.selection = {.paths = {cases}},
          .delegate = builtin_delegate(),
          .tolerances = {kBundled / "tolerances/default.json"},
          .jobs = 1};
}

inline Report run(const RunConfig& config) {
  return run_suite(load_nonempty_suite(config), config, Standards(config));
}

inline std::map<std::string, Status> statuses(const Report& report) {
  std::map<std::string, Status> by_id;
  for (const Result& result : report.results) by_id[result.id] = result.status;
  return by_id;
}

struct Faults {
  /// Changes the graph before the real delegate sees it, at the build and at each resize.
  std::function<void(Graph&)> in_graph = [](Graph&) {};

  /// Changes an output after the real delegate has computed it, or does not return.
  std::function<void(const Graph&, Tensor&)> in_output = [](const Graph&, Tensor&) {};
};

class FaultyProgram : public Program {
 public:
  FaultyProgram(Delegate& real, const BuildRequest& request, const Faults& faults)
      : faults_(faults),
        real_(real.build(
            {changed(request.graph), request.layout, request.inputs, request.case_file})) {}

  void resize(const Graph& graph) override { real_->resize(changed(graph)); }
  void set_input(size_t input, const Tensor& data) override { real_->set_input(input, data); }
  void execute() override { real_->execute(); }

  Tensor read_output(size_t output) override {
    Tensor tensor = real_->read_output(output);
    faults_.in_output(graphs_.back(), tensor);
    return tensor;
  }

 private:
  const Graph& changed(const Graph& graph) {
    faults_.in_graph(graphs_.emplace_back(graph));
    return graphs_.back();
  }

  const Faults& faults_;
  std::deque<Graph> graphs_;
  std::unique_ptr<Program> real_;
};

class FaultyDelegate : public Delegate {
 public:
  FaultyDelegate(const DelegateConfig& config, Faults faults)
      : real_(builtin_delegate().create(config)), faults_(std::move(faults)) {}

  DeviceInfo device() const override { return real_->device(); }
  std::unique_ptr<Program> build(const BuildRequest& request) override {
    return std::make_unique<FaultyProgram>(*real_, request, faults_);
  }

 private:
  std::unique_ptr<Delegate> real_;
  Faults faults_;
};

/// The built-in delegate, with these faults planted.
inline DelegateFactory faulty_delegate(const Faults& faults) {
  return {"faulty", [faults](const DelegateConfig& config) {
            return std::make_unique<FaultyDelegate>(config, faults);
          }};
}

/// Calls `fault` on the outputs of `op` alone.
inline DelegateFactory faulty_at(const std::string& op, const std::function<void(Tensor&)>& fault) {
  return faulty_delegate({.in_output = [op, fault](const Graph& graph, Tensor& output) {
    if (graph.nodes[0].op == op) fault(output);
  }});
}

inline void scale_floats(Tensor& tensor, float factor) {
  for (float& element : tensor.elements<float>()) element *= factor;
}

/// Three small float32 cases on buffers: `f/exp`, `f/neg` and `f/relu`.
inline constexpr std::string_view kThreeCases = R"({"format": 1, "layout": "buffer", "cases": [
  {"name": "exp", "op": "aten.exp.default", "args": {"self": {"shape": [3, 7]}}},
  {"name": "neg", "op": "aten.neg.default", "args": {"self": {"shape": [3, 7]}}},
  {"name": "relu", "op": "aten.relu.default", "args": {"self": {"shape": [3, 7]}}}]})";

}  // namespace opgauge::test
