// Loads index.html in Chromium, and looks at the page that its scripts have built.
#include <cstdlib>

#include <gmock/gmock.h>

#include "cases/files.h"
#include "reports/formats.h"
#include "reports/sample_reports.h"

namespace opgauge::samples {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The page's title and body without its scripts, after `actions` have run in it.
std::string render(const Report& report, std::string_view address = "",
                   std::string_view actions = "") {
  const ScratchFolder folder;
  replace_file(folder.path / "index.html",
               fmt::format("{}<script>{}; document.querySelectorAll('script, style').forEach(part "
                           "=> part.remove())</script>",
                           format_html(format_json(report)), actions));
  const char* browser = std::getenv("OPGAUGE_BROWSER");
  const std::string command = fmt::format(
      "'{1}' --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
      "--disable-background-networking --disable-component-update {2} "
      "--user-data-dir='{0}/profile' "
      "--dump-dom 'file://{0}/index.html#{3}' > '{0}/dom' 2> '{0}/log'",
      folder.path.string(), browser != nullptr ? browser : "chromium",
      geteuid() == 0 ? "--no-sandbox" : "", address);
  EXPECT_EQ(std::system(command.c_str()), 0) << read_file(folder.path / "log");
  return read_file(folder.path / "dom");
}

TEST(Browser, SaysWhatIsBroken) {
  const std::string page = render(mixed_report());
  EXPECT_THAT(page, HasSubstr(">2 of 2 operators are broken</h1>"));
  EXPECT_THAT(page, HasSubstr("5 new failures and 1 known failure, in 7 judged cases."));
  EXPECT_THAT(page, HasSubstr(">sum</code><span><b>clamped at 65504</b>"));
  EXPECT_THAT(page, HasSubstr(">exp</code><span><span>because</span>"));
  EXPECT_THAT(page, HasSubstr("aten.sum.default, float16, width_packed: 1 of 1 case broken"));
  EXPECT_THAT(page, HasSubstr("<dd>18446744073709551615</dd>"));
}

TEST(Browser, ACellOfTheGridLeadsToItsFailureInFull) {
  const std::string page = render(
      mixed_report(), "", R"(document.querySelector('[title^="aten.sum.default,"]').click())");
  EXPECT_THAT(page, Not(HasSubstr("exp/pass")));
  for (const char* part :
       {R"(<div class="level-6" title="12×">)", "How large they are",
        "<td>self=0.1 other=-inf</td>", "<td>575,488</td>", ": what Vulkan grants",
        "<pre>opgauge run --filter 'sum/*'</pre>", "at fault", "<td>-inf to -0</td>"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
}

TEST(Browser, HostileTextStaysText) {
  const std::string page = render(hostile_report());
  EXPECT_THAT(page, HasSubstr("<title>opgauge: 1 of 1 operator is broken</title>"));
  EXPECT_THAT(page, HasSubstr("<pre>&lt;/script&gt;&lt;img src=x"));
  EXPECT_THAT(page, Not(HasSubstr(R"(<img src="x")")));
}

TEST(Browser, SearchesALargeReportAndBuildsOnlyWhatItShows) {
  Report report = report_of({});
  report.partial = true;
  for (int i = 0; i < 100000; ++i) report.results.push_back(passing(fmt::format("exp/n{}", i)));
  const std::string page = render(report, "search=N99+exp&dtype=float32");
  EXPECT_THAT(page, HasSubstr("100,000 cases of 1 operator"));
  EXPECT_THAT(page, HasSubstr("this report is partial"));
  EXPECT_THAT(page, HasSubstr("1,111 cases, the worst first."));
  EXPECT_LT(page.size(), 30000);
}

}  // namespace
}  // namespace opgauge::samples
