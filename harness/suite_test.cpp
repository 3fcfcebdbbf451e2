#include "harness/suite.h"

#include <set>

#include <rapidcheck.h>

#include "harness/case_cost.h"
#include "harness/pattern.h"
#include "harness/test_support.h"
#include "reference/op.h"

namespace opgauge {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string rejection_of_case(const std::string& members) {
  const test::ScratchFolder folder;
  const auto file = folder.write("f.json", "{\"cases\": [\n{\"name\": \"c\", " + members + "}]}");
  return test::rejection([&] { load_suite(test::config_for(file)); });
}

TEST(LoadSuite, NamesThePlaceAndTheNearestNameOfWhatIsWrong) {
  EXPECT_THAT(rejection_of_case(R"("op": "aten.rellu.default", "args": {})"),
              AllOf(HasSubstr("f.json:2:21"), HasSubstr("did you mean \"aten.relu.default\"")));
  EXPECT_THAT(rejection_of_case(R"("op": "aten.relu", "args": {"slef": {"shape": [1]}})"),
              HasSubstr("did you mean \"self\""));
  EXPECT_THAT(
      rejection_of_case(
          R"("op": "aten.mm", "args": {"self": {"shape": [2, 3]}, "mat2": {"shape": [4, 5]}})"),
      AllOf(HasSubstr("f.json:2:"), HasSubstr("inner size is 4")));
  EXPECT_THAT(
      rejection_of_case(
          R"("op": "aten.mm", "args": {"self": {"shapes": [[2, 3], [2, 2]]}, "mat2": {"shape": [3, 5]}})"),
      HasSubstr("at size 2"));
}

TEST(LoadSuite, RejectsAnIdThatTwoFilesShare) {
  const test::ScratchFolder folder;
  folder.write("a/f.json", test::kThreeCases);
  folder.write("b/f.json", test::kThreeCases);
  EXPECT_THAT(test::rejection([&] { load_suite(test::config_for(folder.path())); }),
              AllOf(HasSubstr("a/f.json"), HasSubstr("b/f.json")));
}

TEST(LoadSuite, SelectsByShortOpNamesAndPatterns) {
  const test::ScratchFolder folder;
  RunConfig config = test::config_for(folder.write("f.json", test::kThreeCases));
  config.selection.ops = {"relu", "aten::exp"};
  EXPECT_THAT(load_suite(config).ids(),
              ElementsAre("f/exp/float32/buffer", "f/relu/float32/buffer"));
  config.selection.id_patterns = {"*/re*"};
  EXPECT_THAT(load_suite(config).ids(), ElementsAre("f/relu/float32/buffer"));
  config.selection.dtypes = {DType::Int32};
  EXPECT_EQ(test::rejection([&] { load_nonempty_suite(config); }), "no case matches the selection");
}

TEST(BundledSuite, HasASmokeCaseForEveryOp) {
  RunConfig config = test::config_for(test::kBundled / "suites");
  config.selection.tags = {"smoke"};
  std::set<std::string> ops;
  for (const Case& each : load_suite(config).cases) ops.insert(each.op());
  for (const reference::Op& op : reference::all_ops()) {
    EXPECT_TRUE(ops.contains(op.signature.name)) << op.signature.name;
  }
}

TEST(BundledSuite, ShardsHoldEachIdOnceAtAboutEqualCost) {
  RunConfig config = test::config_for(test::kBundled / "suites/norms");
  const Suite whole = load_suite(config);
  std::vector<std::string> joined;
  std::vector<int64_t> costs;
  config.selection.shard_count = 3;
  for (int index = 1; index <= 3; ++index) {
    config.selection.shard_index = index;
    const Suite shard = load_suite(config);
    EXPECT_EQ(shard.selection_hash, whole.selection_hash);
    std::ranges::move(shard.ids(), std::back_inserter(joined));
    costs.push_back(0);
    for (const Case& each : shard.cases) costs.back() += estimated_cost(each);
  }
  std::vector<std::string> all = whole.ids();
  std::ranges::sort(all);
  std::ranges::sort(joined);
  EXPECT_EQ(joined, all);
  EXPECT_LT(std::ranges::max(costs), std::ranges::min(costs) * 1.1);
}

TEST(BundledSuite, AnUpsamplingCostsNoMoreThanItsElements) {
  const Suite suite =
      load_suite(test::config_for(test::kBundled / "suites/resampling/upsample_bilinear2d.json"));
  for (Case each : suite.cases) {
    const int64_t cost = estimated_cost(each);
    each.graph.nodes[0].op = "aten.clone.default";
    EXPECT_EQ(cost, estimated_cost(each)) << each.name;
  }
}

TEST(Pattern, ALiteralPatternMatchesItsOwnTextAlone) {
  EXPECT_TRUE(rc::check([] {
    const auto texts = rc::gen::resize(
        4, rc::gen::container<std::string>(rc::gen::elementOf(std::string("a/*?[]\\"))));
    const std::string text = *texts;
    const std::string other = *texts;
    RC_ASSERT(matches(literal_pattern(text), text));
    RC_ASSERT(matches(literal_pattern(text), other) ==
              (other == text || other == literal_pattern(text)));
  }));
}

}  // namespace
}  // namespace opgauge
