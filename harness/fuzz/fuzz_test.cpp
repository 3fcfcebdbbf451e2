#include "harness/fuzz/fuzz.h"

#include "harness/fuzz/corpus.h"
#include "harness/test_cases.h"
#include "reference/op.h"

namespace opgauge {
namespace {

const Corpus& bundled_corpus() {
  static const Corpus corpus(load_suite(test::config_with({})));
  return corpus;
}

TEST(Fuzz, DrawsValidAndVariedCasesOfEveryOp) {
  constexpr size_t kDraws = 20;
  const Suite written = load_suite(test::config_with({}));
  for (const reference::Op& op : reference::all_ops()) {
    const std::string& name = op.signature.name;
    std::vector<Graph> seen;
    for (const Case& each : written.cases) {
      if (each.op() == name) seen.push_back(each.graph);
    }
    size_t new_ones = 0;
    for (size_t number = 0; number < kDraws; ++number) {
      std::optional<Case> drawn = bundled_corpus().draw(name, 1, number);
      if (!drawn) FAIL() << name << ' ' << number;
      EXPECT_NO_THROW(bind_case(*drawn, 1)) << drawn->name;
      new_ones += std::ranges::count(seen, drawn->graph) == 0 ? 1 : 0;
      seen.push_back(drawn->graph);
    }
    // scalar_tensor has no size to vary.
    EXPECT_GE(new_ones, name == "aten.scalar_tensor.default" ? kDraws / 4 : kDraws * 3 / 4) << name;
  }
}

TEST(Fuzz, ACaseDependsOnlyOnItsOpSeedAndNumber) {
  RunConfig config = test::config_with({});
  config.selection.ops = {"convolution"};
  const Corpus of_one_op(load_suite(config));
  const auto draw = [](const Corpus& corpus, uint64_t seed) {
    const Case drawn = corpus.draw("aten.convolution.default", seed, 12).value();
    return std::pair(drawn.graph, drawn.all_inputs(seed));
  };
  EXPECT_TRUE(draw(of_one_op, 5) == draw(bundled_corpus(), 5));
  EXPECT_FALSE(draw(of_one_op, 5) == draw(of_one_op, 6));
}

TEST(Fuzz, FindsAFaultThatNoWrittenCaseShows) {
  const test::ScratchFolder folder;
  RunConfig config = test::config_for(folder.write("f.json", test::kThreeCases));
  const std::vector<ToleranceRule> rules = read_tolerance_rules(config.tolerances);
  const FuzzOutcome sound = fuzz(config, rules, {.cases = 60});
  EXPECT_EQ(sound.judged, 4 * 60);
  EXPECT_TRUE(sound.findings.empty());

  config.delegate = test::faulty_at("aten.neg.default", [](Tensor& output) {
    if (output.count() % 4 == 2) output.elements<float>().back() += 50;
  });
  ASSERT_EQ(exit_status_of(test::run(config)), 0);
  const FuzzOutcome faulty = fuzz(config, rules, {.cases = 60});
  ASSERT_EQ(faulty.findings.size(), 1);
  const FuzzFinding& finding = faulty.findings[0];
  EXPECT_GT(finding.count, 1);

  config.selection.ops = {"neg"};
  const FuzzOutcome again = fuzz(config, rules, {.cases = 1, .first_number = finding.number});
  ASSERT_EQ(again.findings.size(), 1);
  EXPECT_EQ(again.findings[0].example.result.id, finding.example.result.id);
  EXPECT_EQ(again.findings[0].example.result.message, finding.example.result.message);
}

}  // namespace
}  // namespace opgauge
