#include "reports/formats.h"

#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "reports/sample_reports.h"
#include "reports/text.h"

namespace opgauge::samples {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string query_junit(const Report& report, const char* xpath) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(format_junit(report).c_str()));
  return pugi::xpath_query(xpath).evaluate_string(document);
}

TEST(Junit, CountsAgreeWithItsElements) {
  const Report report = mixed_report();
  EXPECT_EQ(query_junit(report, "concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"),
            "8322");
  EXPECT_EQ(
      query_junit(report,
                  "concat(count(//testcase), count(//failure), count(//error), count(//skipped))"),
      "8322");
  EXPECT_EQ(query_junit(report, "//testsuite[@name='aten.exp.default']/@tests"), "7");
  EXPECT_THAT(query_junit(report, "//testcase[@name='sum/fail']/failure"),
              HasSubstr("replay: opgauge run"));
}

TEST(Junit, HostileTextStaysText) {
  const std::string xml = format_junit(hostile_report());
  EXPECT_EQ(printable(xml), xml);
  EXPECT_THAT(xml, Not(HasSubstr("&#27;")));
  EXPECT_EQ(query_junit(hostile_report(), "//failure/@message"), printable(kHostile));
  EXPECT_EQ(query_junit(hostile_report(), "count(//img)"), "0");
}

TEST(Junit, AnInterruptedRunHasAnError) {
  Report report = report_of({passing("a")});
  report.partial = true;
  EXPECT_THAT(query_junit(report, "/*[@errors=1]//error/@message"), HasSubstr("partial"));
}

TEST(Markdown, OpensWithTheVerdict) {
  EXPECT_THAT(format_markdown(mixed_report()), StartsWith("## ❌ opgauge: 1 passed, 5 failed"));
  Report report = report_of({passing("a")});
  EXPECT_THAT(format_markdown(report), StartsWith("## ✅"));
  EXPECT_THAT(format_markdown(report), HasSubstr("| `a` | 25% | 1 |"));
  report.partial = true;
  EXPECT_THAT(format_markdown(report), StartsWith("## ❌"));
  EXPECT_THAT(format_markdown(report_of({})), StartsWith("## ❌"));
}

TEST(Markdown, GroupsKnownFailuresByTheirReason) {
  const Report report =
      report_of({with_status("a", Status::KnownFailure, "It floors.\noff by one"),
                 with_status("b", Status::KnownFailure, "It floors.\nwrong sign")});
  EXPECT_THAT(format_markdown(report), HasSubstr("| `It floors.` | 2 | `a` | `off by one` |"));
}

TEST(Markdown, HostileTextStaysInCode) {
  const Report report = report_of({with_status("`a|b", Status::Fail, "x\n```\n<b>@me")});
  const std::string text = format_markdown(report);
  EXPECT_THAT(text, HasSubstr("| `` `a\\|b `` | ````x ``` <b>@me```` |\n"));
  EXPECT_THAT(text, HasSubstr("\n````text\nfail: `a|b\n  x\n  ```\n  <b>@me\n````\n"));
  EXPECT_EQ(printable(format_markdown(hostile_report())), format_markdown(hostile_report()));
}

TEST(Markdown, StaysWithinGitHubsLimit) {
  Report report = hostile_report();
  report.environment.device = std::string(100000, '`');
  for (int i = 0; i < 60; ++i) {
    const std::string text = std::to_string(i) + std::string(i == 0 ? 70000 : 300, '|');
    for (const Status status : {Status::Fail, Status::KnownFailure, Status::Unsupported}) {
      report.results.push_back(failing(text, text));
      report.results.back().status = status;
    }
  }
  const std::string text = format_markdown(report);
  EXPECT_LE(text.size(), kLongestSummary);
  EXPECT_THAT(text, HasSubstr("more are in `index.html`"));
  EXPECT_THAT(text, HasSubstr("### Warnings"));
}

}  // namespace
}  // namespace opgauge::samples
