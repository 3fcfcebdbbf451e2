#include "harness/runner/script.h"

#include <algorithm>

#include "harness/runner/decoder.h"
#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;
using testing::StartsWith;

RunConfig config_of_bundled(const std::string& file, const std::string& id) {
  RunConfig config = test::config_for(test::kBundled / "suites/graphs" / file);
  config.selection.id_patterns = {id};
  return config;
}

/// Multiplies the first output of the node that computes `name` by `1 + error`.
void plant_error(Graph& graph, const std::string& name, double error) {
  const auto node = std::ranges::find(
      graph.nodes, name, [&](const Node& each) { return graph[each.outputs[0]].name; });
  const ValueId output = node->outputs[0];
  const ValueId right = node->outputs[0] = graph.add({"right", graph[output].type});
  graph.nodes.insert(
      node + 1,
      {"aten.add.Tensor", {{"self", right}, {"other", right}, {"alpha", error}}, {output}});
}

/// Moves each write to a cache at position `from` or later.
void shift_cache_writes(Graph& graph, int64_t from, int64_t shift) {
  for (Node& node : graph.nodes) {
    if (node.op == "llama.update_cache.default" && node.integer("start_pos") >= from) {
      node.arguments.back().value = node.integer("start_pos") + shift;
    }
  }
}

class FaultInTheTransformer : public testing::TestWithParam<const char*> {};

TEST_P(FaultInTheTransformer, IsPinnedOnItsNode) {
  RunConfig config = config_of_bundled("vit.json", "vit/small/float32/buffer");
  config.delegate = test::faulty_delegate(
      {.in_graph = [](Graph& graph) { plant_error(graph, GetParam(), 1e-4); }});
  const Result result = test::run(config).results.at(0);
  ASSERT_EQ(result.status, Status::Fail);
  EXPECT_THAT(result.message, HasSubstr(fmt::format("\"{}\"", GetParam())));
  for (const NodeError& node : result.details->nodes) {
    EXPECT_EQ(node.error_ratio > 1, node.name == GetParam()) << node.name;
    EXPECT_LT(node.delegate_drift, 1e-2) << node.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Nodes, FaultInTheTransformer,
                         testing::Values("patches", "tokens", "layer0_attention_norm",
                                         "layer0_query", "layer0_scores", "layer0_attention",
                                         "layer0_mlp_gelu", "layer1_mixed",
                                         "layer1_after_attention", "layer1_mlp_down", "logits"));

TEST(GraphCase, FailsIfOnlyTheWholeGraphIsWrong) {
  RunConfig config = config_of_bundled("vit.json", "vit/small/float32/buffer");
  config.delegate = test::faulty_delegate({.in_graph = [](Graph& graph) {
    const bool is_traced = graph.outputs.size() > 2;
    if (!is_traced) plant_error(graph, "layer0_mlp_gelu", 1e-3);
  }});
  EXPECT_EQ(test::run(config).results.at(0).details->likely_cause, "wrong only as a whole graph");
}

TEST(ResizingCase, RunsLargeThenSmallThenLargeWithNewData) {
  const RunConfig config = config_of_bundled("barrier-chains.json", "*/resized/float32/buffer");
  const Suite suite = load_suite(config);
  Script script(suite.cases.at(0), config);
  ASSERT_EQ(script.size(), 4);
  EXPECT_THAT(script[1].inputs()[0].shape(), ElementsAre(2, 3, 9));
  EXPECT_EQ(script[3].inputs()[0].shape(), script[0].inputs()[0].shape());
  EXPECT_NE(script[3].inputs()[0], script[0].inputs()[0]);
  EXPECT_EQ(script[3].inputs()[1], script[0].inputs()[1]) << "a constant stays";
}

TEST(ResizingCase, CatchesAStaleShape) {
  RunConfig config = config_of_bundled("barrier-chains.json", "*/resized/float32/buffer");
  config.delegate = test::faulty_delegate({.in_output = [](const Graph&, Tensor& output) {
    if (output.shape()[1] == 3) output = generate({}, {DType::Float32, {2, 40, 6}}, 0);
  }});
  EXPECT_THAT(test::run(config).results.at(0).message,
              StartsWith("on run 2 of 4, with x [2, 3, 9]: "));
}

/// The bundled decoder has a context of 16, and a prompt of 5 after one begin token.
class GenerationCase : public testing::Test {
 protected:
  IntList tokens() {
    const Suite suite = load_suite(config_);
    Script script(suite.cases.at(0), config_);
    runs_ = script.size();
    prefill_ = test::numbers(script[0].inputs()[0]);
    return script.tokens();
  }

  RunConfig config_ = config_of_bundled("llama.json", "llama/generation/float32/buffer");
  GenerationOverrides& set_ = config_.generation;
  size_t runs_ = 0;
  std::vector<double> prefill_;
};

TEST_F(GenerationCase, FillsTheContextAndReportsItsTokens) {
  const Result result = test::run(config_).results.at(0);
  EXPECT_EQ(result.status, Status::Pass) << result.message;
  EXPECT_THAT(result.details->tokens, SizeIs(16));
  EXPECT_EQ(result.details->tokens, tokens());
}

TEST_F(GenerationCase, TakesTheLeastOfItsLimits) {
  set_.echo = false;
  for (const auto& [seq_len, max_new_tokens, count] : std::vector<std::array<int, 3>>{{-1, -1, 10},
                                                                                      {9, -1, 3},
                                                                                      {99, -1, 10},
                                                                                      {-1, 4, 4},
                                                                                      {-1, 99, 10},
                                                                                      {9, 2, 2},
                                                                                      {9, 5, 3},
                                                                                      {4, 5, 0}}) {
    set_.seq_len = seq_len;
    set_.max_new_tokens = max_new_tokens;
    EXPECT_THAT(tokens(), SizeIs(count)) << seq_len << ", " << max_new_tokens;
    EXPECT_EQ(runs_, std::max(count, 1));
  }
}

TEST_F(GenerationCase, PutsBeginAndEndTokensAroundThePrompt) {
  set_ = {.max_new_tokens = 0, .num_bos = 2, .num_eos = 1};
  EXPECT_THAT(tokens(), ElementsAre(1, 1, 17, 4, 33, 9, 21, 2));
  EXPECT_THAT(prefill_, ElementsAre(1, 1, 17, 4, 33, 9, 21, 2));
  set_.num_bos = 11;
  EXPECT_THAT(test::rejection([&] { tokens(); }), HasSubstr("the prompt has 17 tokens"));
}

TEST_F(GenerationCase, SamplesByTemperature) {
  set_.temperature = 0;
  const IntList greedy = tokens();
  set_.temperature = 1e-6;
  EXPECT_EQ(tokens(), greedy);
  set_.temperature = 5;
  EXPECT_NE(tokens(), greedy);
}

TEST_F(GenerationCase, StopsAtAnEndTokenUnlessToldNotTo) {
  set_.echo = false;
  const IntList all = tokens();
  Suite suite = load_suite(config_);
  Generation& generation = *suite.cases.at(0).generation;
  generation.eos = {all.at(3)};
  EXPECT_EQ(Script(suite.cases[0], config_).tokens(), all);
  generation.config.ignore_eos = false;
  EXPECT_EQ(Script(suite.cases[0], config_).tokens(),
            IntList(all.begin(), std::ranges::find(all, all[3]) + 1));
}

TEST_F(GenerationCase, WarmingFindsWhatTheFirstGenerationLeavesBehind) {
  // Wrong from the second prefill of a program on.
  config_.delegate = test::faulty_delegate(
      {.in_graph = [previous = size_t{0}, outputs = size_t{0}](Graph& graph) mutable {
        const auto tokens = static_cast<size_t>(graph.values[0].type.count());
        const bool same_program =
            std::exchange(outputs, graph.outputs.size()) == graph.outputs.size();
        if (std::exchange(previous, tokens) < tokens && same_program)
          shift_cache_writes(graph, 0, 1);
      }});
  EXPECT_EQ(test::run(config_).results.at(0).status, Status::Pass);
  set_.warming = true;
  const Result result = test::run(config_).results.at(0);
  EXPECT_THAT(result.message, StartsWith("at step 0 (the prefill): "));
  EXPECT_THAT(result.details->tokens, SizeIs(16));
}

TEST_F(GenerationCase, CatchesACachePositionThatIsOffByOneAtItsStep) {
  config_.delegate =
      test::faulty_delegate({.in_graph = [](Graph& graph) { shift_cache_writes(graph, 9, -1); }});
  const Result result = test::run(config_).results.at(0);
  EXPECT_EQ(result.status, Status::Fail);
  EXPECT_THAT(result.message, StartsWith("at step 4 (position 9): "));
  EXPECT_THAT(result.message, HasSubstr("\"keys\" (llama.update_cache.default)"));
}

TEST(SampleToken, FollowsTheSoftmaxOfTheLastRow) {
  const Tensor logits = Tensor::of<float>({2, 3}, {9, 0, 0, 0, std::log(2.0F), 0});
  EXPECT_EQ(sample_token(logits, 0, 0.99), 1);
  EXPECT_EQ(sample_token(logits, 1, 0.24), 0);
  EXPECT_EQ(sample_token(logits, 1, 0.26), 1);
  EXPECT_EQ(sample_token(logits, 1, 0.76), 2);
  EXPECT_EQ(sample_token(logits, 0.5, 0.76), 1);
}

}  // namespace
}  // namespace opgauge
