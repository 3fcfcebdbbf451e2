#include "reports/merge.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "cases/error.h"
#include "reports/formats.h"
#include "reports/sample_reports.h"

namespace opgauge::samples {
namespace {

std::vector<Report> three_shards() {
  std::vector<Report> shards(3, report_of({}));
  for (int i = 0; i < 3; ++i) shards[i].shard = {3 - i, 3, ""};
  return shards;
}

std::string refusal_of(void (*spoil)(std::vector<Report>&)) {
  std::vector<Report> shards = three_shards();
  spoil(shards);
  try {
    merge_reports(shards);
  } catch (const InputError& error) {
    return error.what();
  }
  return "merged";
}

TEST(Merge, AnyDivisionGivesTheWholeRun) {
  EXPECT_TRUE(rc::check([] {
    Report whole = mixed_report();
    std::vector<Report> shards = three_shards();
    for (const Result& result : whole.results) {
      shards[*rc::gen::element(0, 1, 2)].results.push_back(result);
    }
    whole.counters["submits"] *= 3;
    whole.seconds *= 3;
    RC_ASSERT(format_json(merge_reports(shards)) == format_json(whole));
  }));
}

TEST(Merge, RefusesWhatIsNotOneWholeRun) {
  using testing::HasSubstr;
  EXPECT_EQ(refusal_of([](auto& shards) { shards.clear(); }), "there is no report to merge");
  EXPECT_EQ(refusal_of([](auto& shards) { shards.resize(1); }), "2 shards missing: 1/3, 2/3");
  EXPECT_EQ(refusal_of([](auto& shards) { shards[2] = shards[1]; }), "shard 2/3 is repeated");
  EXPECT_THAT(refusal_of([](auto& shards) { shards[0].partial = true; }),
              HasSubstr("3/3 is partial"));
  EXPECT_THAT(refusal_of([](auto& shards) { shards[1].shard.count = 4; }),
              HasSubstr("number of shards"));
  EXPECT_THAT(refusal_of([](auto& shards) { shards[1].shard.selection = "x"; }),
              HasSubstr("selected cases"));
  EXPECT_THAT(refusal_of([](auto& shards) { shards[2].environment.seed = 2; }), HasSubstr("seed"));
  EXPECT_THAT(refusal_of([](auto& shards) { shards[2].environment.arch = "arm64"; }),
              HasSubstr(R"(the architecture is "x86_64" and "arm64")"));
  EXPECT_THAT(refusal_of([](auto& shards) { shards[2].rules["default/all"] = "other"; }),
              HasSubstr("rule default/all differs"));
  EXPECT_EQ(
      refusal_of([](auto& shards) { shards[0].results = shards[2].results = {passing("a")}; }),
      "the case a occurs twice");
}

}  // namespace
}  // namespace opgauge::samples
