#include <set>

#include <fmt/format.h>
#include <rapidcheck.h>

#include "cases/json_text.h"
#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The SWEPT-VALUES part of each id.
std::vector<std::string> swept_labels(const std::string& args) {
  constexpr size_t kStart = std::string_view("f/c/").size();
  std::vector<std::string> labels;
  for (const Case& each : cases_with(R"("args": )" + args)) {
    labels.push_back(each.name.substr(kStart, each.name.rfind('/') - kStart));
  }
  return labels;
}

TEST(Sweeps, MultiplyWithTheLastFastest) {
  const std::string args =
      R"({"self": {"shape": {"each": [[2, 3], []]}}, "dim": {"each": [-1, null]}})";
  EXPECT_THAT(swept_labels(args),
              ElementsAre("2x3,dim=-1", "2x3,dim=none", "scalar,dim=-1", "scalar,dim=none"));
  const Case third = cases_with(R"("args": )" + args)[2];
  EXPECT_EQ(third.inputs[0].type.shape, Shape());
  EXPECT_EQ(third.graph.nodes[0].integer("dim"), -1);
}

TEST(Sweeps, NestAndZip) {
  EXPECT_THAT(
      swept_labels(R"({"each": [{"a": {"shape": [2, {"each": [3, 4]}]}, "size": [6, -1]}, {}]})"),
      ElementsAre("2x3,size=6_-1", "2x4,size=6_-1", "defaults"));
  EXPECT_THAT(
      swept_labels(R"({"a": {"each": [1, 2], "zip": "z"}, "b": {"each": [true, false]},
                               "c": {"each": [3, 4], "zip": "z"}})"),
      ElementsAre("a=1,b=true,c=3", "a=1,b=false,c=3", "a=2,b=true,c=4", "a=2,b=false,c=4"));
}

TEST(Sweeps, StandForFillsTensorsDataAndDefaults) {
  EXPECT_THAT(
      swept_labels(R"({"a": {"shape": [1], "fill": {"each": ["special", {"uniform": [0, 1]}]}}})"),
      ElementsAre("special", "uniform_0_1"));
  EXPECT_THAT(swept_labels(R"({"bias": {"each": [null, {"shape": [4], "constant": true}]}})"),
              ElementsAre("bias=none", "4_constant"));
  EXPECT_THAT(
      numbers(cases_with(R"("args": {"a": {"data": [1, {"each": [2, 3]}]}})")[1].input(0, 0)),
      ElementsAre(1, 3));
  const std::vector<Case> cases = parse_cases(R"({"op": {"each": ["a", "b"]},
      "dtype": {"each": ["int8"]}, "cases": [{"name": "c"}, {"name": "d"}]})",
                                              "f.json");
  ASSERT_EQ(cases.size(), 4);
  EXPECT_EQ(cases[3].name, "f/d/b/int8");
  EXPECT_EQ(cases[3].op(), "b");
}

TEST(Sweeps, LongValuesGoByPosition) {
  const std::string long_text = json_string(std::string(100, 'x'));
  EXPECT_THAT(swept_labels(R"({"mode": {"each": ["short", )" + long_text + "]}}"),
              ElementsAre("mode=short", "mode@1"));
}

TEST(Sweeps, LabelsAreUniqueAndSafeInAShellAndAGlob) {
  EXPECT_TRUE(rc::check([] {
    const auto texts = *rc::gen::nonEmpty<std::vector<std::string>>();
    std::vector<std::string> options;
    options.reserve(texts.size());
    for (const std::string& text : texts) options.push_back(json_string('_' + text));
    const auto labels = swept_labels(R"({"a": {"each": )" + json_list(options) + "}}");
    RC_ASSERT(std::set(labels.begin(), labels.end()).size() == texts.size());
    for (const std::string& label : labels) {
      RC_ASSERT(testing::Value(label, testing::MatchesRegex("[A-Za-z0-9_.,=@-]{1,110}")));
    }
  }));
}

TEST(Sweeps, RejectsBadSweeps) {
  const auto error = [](const std::string& args) { return rejection([&] { swept_labels(args); }); };
  EXPECT_THAT(error(R"({"a": {"each": []}})"), HasSubstr("at least one value"));
  EXPECT_THAT(error(R"({"a": {"each": 3}})"), HasSubstr("expected a list"));
  EXPECT_THAT(error(R"({"a": {"each": [1], "zp": "z"}})"), HasSubstr(R"(did you mean "zip"?)"));
  EXPECT_THAT(error(R"({"a": {"each": [1], "zip": "z"}, "b": {"each": [1, 2], "zip": "z"}})"),
              HasSubstr(R"(this sweep has 2 values, but the first of zip "z" has 1)"));
  const std::vector<std::string> five(5, R"({"each": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]})");
  EXPECT_THAT(error(json_object({json_member("a", json_list(five)),
                                 json_member("b", json_string(std::string(1 << 20, 'x')))})),
              HasSubstr("50000000 values"));
  const std::vector<std::string> twenty(20, R"({"each": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]})");
  EXPECT_THAT(error(R"({"a": )" + json_list(twenty) + "}"),
              HasSubstr("past the limit of 1000000 cases"));
}

}  // namespace
}  // namespace opgauge::test
