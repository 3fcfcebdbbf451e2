#include "reports/report.h"

#include <cmath>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include "cases/error.h"
#include "cases/files.h"
#include "reports/formats.h"
#include "reports/sample_reports.h"
#include "reports/text.h"

namespace opgauge::samples {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ReportJson, HasTheDocumentedFields) {
  const auto json = nlohmann::json::parse(format_json(report_of({passing("exp/a", 0.25, 3)})));
  EXPECT_EQ(json["format"], 1);
  EXPECT_EQ(json["environment"]["arch"], "x86_64");
  EXPECT_EQ(json["environment"]["seed"].dump(), "18446744073709551615");
  EXPECT_EQ(json["counters"]["submits"], 7);
  EXPECT_EQ(json["results"], nlohmann::json::parse(R"([{"id": "exp/a", "op": "aten.exp.default",
      "dtype": "float32", "layout": "buffer", "status": "pass", "error_ratio": 0.25, "max_ulp": 3,
      "seconds": 0}])"));
}

TEST(ReportJson, PutsEachResultOnItsOwnLine) {
  const Report report = hostile_report();
  const std::string text = format_json(report);
  EXPECT_EQ(std::ranges::count(text, '\n'), report.results.size() + 2);
  EXPECT_THAT(text, HasSubstr('\n' + serialize(report.results.back()) + '\n'));
  EXPECT_TRUE(nlohmann::json::accept(text));
}

TEST(ReportJson, KeepsEveryDetail) {
  const Result read = deserialize_result(serialize(failing("a")));
  EXPECT_EQ(serialize(read), serialize(failing("a")));
  EXPECT_EQ(read.error_ratio, kInfinity);
  ASSERT_TRUE(read.details->output);
  EXPECT_EQ(read.details->output->worst.at(0).inputs.at(0).second, 0.1F);
  EXPECT_EQ(read.details->output->worst.at(0).inputs.at(1).second, -kInfinity);
  EXPECT_EQ(read.details->output->map.cells.back(), kInfinity);
  EXPECT_EQ(read.details->nodes.at(1).delegate_drift, 0.25);
  EXPECT_TRUE(std::signbit(read.details->ranges.at(0).high));
  EXPECT_EQ(read.details->ranges.at(1).high, 1e35);
}

TEST(ReportJson, WritesAnInfiniteOrNanErrorAsALargeNumber) {
  const auto json = nlohmann::json::parse(serialize(passing("a", kInfinity, std::nan(""))));
  EXPECT_EQ(json["error_ratio"], 1e30);
  EXPECT_EQ(json["max_ulp"], 1e30);
}

TEST(ReportJson, KeepsABarelyWrongCellWrong) {
  Result result = passing("a");
  result.details = std::make_shared<const Details>(
      Details{.output = WrongOutput{.map = {1, 2, {1.001F, 0.999F}}}});
  EXPECT_THAT(serialize(result), HasSubstr(R"("cells":[1.1,1])"));
}

TEST(ReportJson, CarriesAnyTextAndError) {
  EXPECT_TRUE(rc::check([](const std::string& text, double ratio) {
    Result result = passing(text, std::abs(ratio));
    result.message = printable(text);
    const Result read = deserialize_result(serialize(result));
    RC_ASSERT(read.message == result.message);
    RC_ASSERT(read.error_ratio.value() == std::abs(ratio));
  }));
}

TEST(ReportFiles, AreReadBackFromTheirFolder) {
  const ScratchFolder folder;
  Report report = mixed_report();
  report.shard = {2, 3, "abc"};
  report.partial = true;
  write_reports(folder.path / "new folder", report);
  const Report read = read_report(folder.path / "new folder");
  EXPECT_EQ(read.environment, report.environment);
  EXPECT_EQ(format_json(read), format_json(report));
  EXPECT_EQ(read_file(folder.path / "new folder/junit.xml"), format_junit(report));
  EXPECT_EQ(read_file(folder.path / "new folder/summary.md"), format_markdown(report));
  EXPECT_THAT(read_file(folder.path / "new folder/index.html"), HasSubstr("sum/fail"));
}

TEST(ReportFiles, AnythingElseIsRejectedWithTheFileAndTheCause) {
  const ScratchFolder folder;
  const std::string good = format_json(report_of({passing("a"), passing("b")}));
  const auto changed = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> bad = {
      {good.substr(0, good.size() - 20), "parse error"},
      {"[]", "array"},
      {std::string(100000, '[') + std::string(100000, ']'), "array"},
      {changed(R"("format":1)", R"("format":2)"), "its format is not 1"},
      {changed("results", "outcome"), "it has no results"},
      {changed(R"("pass")", R"("fine")"), R"(unknown status "fine")"},
      {changed(R"("id":"b")", R"("id":"a")"), "the case a occurs twice"},
      {changed(R"("index":1)", R"("index":2)"), "there is no shard 2/1"}};
  for (const auto& [content, cause] : bad) {
    replace_file(folder.path / "bad.json", content);
    EXPECT_THAT([&] { read_report(folder.path / "bad.json"); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr("bad.json"), HasSubstr(cause))));
  }
  EXPECT_THAT([&] { read_report(folder.path); },
              ThrowsMessage<InputError>(HasSubstr("report.json: cannot read")));
  EXPECT_THROW(deserialize_result(R"({"id": "cut)"), InputError);
}

}  // namespace
}  // namespace opgauge::samples
