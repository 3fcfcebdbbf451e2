// What the tests of explain, shrink and fuzz share.
#pragma once

#include <fmt/core.h>

#include "harness/binding.h"
#include "harness/test_support.h"

namespace opgauge::test {

/// The case that has these members besides its name.
inline Case bound_case(std::string_view members, Layout layout = Layout::Buffer) {
  Case written =
      parse_cases(fmt::format(R"({{"format": 1, "cases": [{{"name": "c", {}}}]}})", members),
                  "f.json")
          .front();
  written.layouts = {layout};
  bind_case(written, 0);
  return written;
}

inline Case op_case(std::string_view op, std::string_view args, Layout layout = Layout::Buffer) {
  return bound_case(fmt::format(R"("op": "{}", "args": {{{}}})", op, args), layout);
}

inline RunConfig config_with(const DelegateFactory& delegate) {
  RunConfig config = config_for(kBundled / "suites");
  config.delegate = delegate;
  return config;
}

/// Changes each element of a float32 output, given its index.
inline DelegateFactory changing_elements(const std::function<float(float, const Shape&)>& change) {
  return faulty_delegate({.in_output = [change](const Graph&, Tensor& output) {
    for (int64_t flat = 0; flat < output.count(); ++flat) {
      float& element = output.elements<float>()[flat];
      element = change(element, coordinates_of(flat, output.shape()));
    }
  }});
}

/// The delegate sees `value` as this argument of every node that has it.
inline DelegateFactory misreading(const std::string& name, const ArgumentValue& value) {
  return faulty_delegate({.in_graph = [=](Graph& graph) {
    for (Node& node : graph.nodes) {
      for (Argument& argument : node.arguments) {
        if (argument.name == name) argument.value = value;
      }
    }
  }});
}

/// Spoils the first element of every output, once the program has been resized.
inline DelegateFactory failing_after_a_resize() {
  struct Stale : FaultyProgram {
    using FaultyProgram::FaultyProgram;
    void resize(const Graph& graph) override {
      FaultyProgram::resize(graph);
      is_resized = true;
    }
    Tensor read_output(size_t output) override {
      Tensor tensor = FaultyProgram::read_output(output);
      if (is_resized) tensor.elements<float>()[0] += 100;
      return tensor;
    }
    bool is_resized = false;
  };
  struct StaleDelegate : Delegate {
    explicit StaleDelegate(const DelegateConfig& config)
        : real(builtin_delegate().create(config)) {}
    DeviceInfo device() const override { return real->device(); }
    std::unique_ptr<Program> build(const BuildRequest& request) override {
      return std::make_unique<Stale>(*real, request, none);
    }
    std::unique_ptr<Delegate> real;
    Faults none;
  };
  return {"faulty",
          [](const DelegateConfig& config) { return std::make_unique<StaleDelegate>(config); }};
}

/// exp, then add with alpha 3, then neg.
inline constexpr std::string_view kChainOfThree = R"(
  "inputs": {"x": {"shape": [3, 9, 10]}, "y": {"shape": [9, 10]}},
  "nodes": [{"op": "aten.exp.default", "args": {"self": "$x"}, "outputs": ["a"]},
            {"op": "aten.add.Tensor", "args": {"self": "$a", "other": "$y", "alpha": 3}, "outputs": ["b"]},
            {"op": "aten.neg.default", "args": {"self": "$b"}, "outputs": ["c"]}],
  "outputs": ["$c"])";

}  // namespace opgauge::test
