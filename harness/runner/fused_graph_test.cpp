#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

class FusedGraph : public testing::Test {
 protected:
  /// `softmax(x + y)`.
  Result run(const std::string& fill, const test::Faults& faults) {
    RunConfig config = test::config_for(folder_.write("f.json", fmt::format(R"({{"cases": [{{
      "name": "c", "layout": "buffer", "fused": true,
      "inputs": {{"x": {{"shape": [4, 9], "fill": {0}}}, "y": {{"shape": [4, 9]}}}},
      "nodes": [
        {{"op": "aten.add.Tensor", "args": {{"self": "$x", "other": "$y"}}, "outputs": "sum"}},
        {{"op": "aten._softmax.default", "args": {{"self": "$sum", "dim": 1, "half_to_float": false}},
          "outputs": "out"}}],
      "outputs": "out"}}]}})",
                                                                            fill)));
    config.delegate = test::faulty_delegate(faults);
    return test::run(config).results.at(0);
  }

  test::ScratchFolder folder_;
};

TEST_F(FusedGraph, IsBuiltOnceIfItsOutputIsRight) {
  const Result result = run(R"({"uniform": [-1, 1]})", {.in_graph = [](Graph& graph) {
                              if (graph.outputs.size() > 1) throw std::logic_error("traced");
                            }});
  EXPECT_EQ(result.status, Status::Pass) << result.message;
}

TEST_F(FusedGraph, NamesTheNodeAtFault) {
  const Result result =
      run(R"({"uniform": [-1, 1]})",
          {.in_graph = [](Graph& graph) { graph.nodes[0].arguments.back().value = 1.0001; }});
  EXPECT_EQ(result.status, Status::Fail);
  EXPECT_THAT(result.message, HasSubstr(R"(first at node 0, "sum")"));
}

TEST_F(FusedGraph, PassesIfTheLastNodeOnlyMagnifiesARoundingThatIsAllowed) {
  // Near 1,000 one ULP of a sum is hundreds of ULP of its exponential.
  const Result result =
      run(R"({"uniform": [1000, 1001]})",
          {.in_graph = [](Graph& graph) { graph.nodes[0].arguments.back().value = 1.00001; }});
  EXPECT_EQ(result.status, Status::Pass) << result.message;
  ASSERT_TRUE(result.details);
  EXPECT_THAT(result.details->nodes, SizeIs(2));
}

}  // namespace
}  // namespace opgauge
