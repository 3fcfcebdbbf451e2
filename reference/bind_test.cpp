#include "reference/bind.h"

#include <gmock/gmock.h>

#include "reference/test_call.h"

namespace opgauge::reference {
namespace {

using testing::HasSubstr;

std::string place_and_cause(std::string_view op, std::string_view arguments) {
  try {
    return TestCall(op, arguments).printed();
  } catch (const BindError& error) {
    return error.key + ": " + error.what();
  }
}

/// A graph whose second node takes its indices from the first.
Graph graph_with_computed_indices() {
  return parse_cases(R"({"format": 1, "cases": [{"name": "test",
    "inputs": {"x": {"shape": [3, 2]}, "i": {"shape": [4], "dtype": "int64"}},
    "nodes": [
      {"op": "aten.neg", "args": {"self": "$i"}, "outputs": ["j"]},
      {"op": "aten.index_select", "args": {"self": "$x", "dim": 0, "index": "$j"}, "outputs": ["y"]}],
    "outputs": ["y"]}]})",
                     "test.json")
      .at(0)
      .graph;
}

Tensor unknown_data(ValueId /*id*/) { return {}; }

TEST(Bind, CompletesArgumentsInTheSchemasOrder) {
  const TestCall call("slice_copy.Tensor", R"("end": 2, "self": {"shape": [5, 3]})");
  const Node& node = call.graph().nodes[0];
  std::vector<std::string> names;
  names.reserve(node.arguments.size());
  for (const Argument& argument : node.arguments) names.push_back(argument.name);
  EXPECT_THAT(names, testing::ElementsAre("self", "dim", "start", "end", "step"));
  EXPECT_FALSE(node.has("start"));
  EXPECT_EQ(node.integer("step"), 1);
  EXPECT_EQ(describe(call.graph()[node.outputs[0]].type), "float32[2, 3]");
}

TEST(Bind, NamesThePlaceOfEachFault) {
  EXPECT_THAT(place_and_cause("rellu", ""), HasSubstr("/op: unknown op"));
  EXPECT_THAT(place_and_cause("relu", R"("slef": {"shape": [1]})"),
              testing::ContainsRegex("/args/slef: .*did you mean \"self\""));
  EXPECT_THAT(place_and_cause("relu", ""),
              HasSubstr(R"(/args/self: aten.relu.default needs the argument "self")"));
  EXPECT_THAT(place_and_cause("flip", R"("self": {"shape": [1]}, "dims": [1])"),
              HasSubstr("/args: aten.flip.default: dim 1 is out of range"));
}

TEST(Bind, UpdatesShapesWhenBoundAgain) {
  Graph graph = graph_with_computed_indices();
  bind(graph, DType::Float32, unknown_data);
  EXPECT_EQ(graph[graph.outputs[0]].type.shape, (Shape{4, 2}));
  graph.values[1].type.shape = {3};
  bind(graph, DType::Float32, unknown_data);
  EXPECT_EQ(graph[graph.outputs[0]].type.shape, (Shape{3, 2}));
}

TEST(Bind, LeavesComputedIndicesToEvaluation) {
  Graph graph = graph_with_computed_indices();
  bind(graph, DType::Float32, unknown_data);
  const Tensor indices = Tensor::of<int64_t>({4}, {0, 1, 2, 3});
  const std::vector<Tensor> values = {Tensor::of<float>({3, 2}, {1, 2, 3, 4, 5, 6}), indices,
                                      indices};
  EXPECT_THAT([&] { evaluate(graph, graph.nodes[1], values, Scalar::Float); },
              testing::ThrowsMessage<InputError>(HasSubstr("index 3 is out of range")));
}

}  // namespace
}  // namespace opgauge::reference
