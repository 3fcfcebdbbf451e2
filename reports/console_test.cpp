#include "reports/console.h"

#include <gmock/gmock.h>
#include <pty.h>

#include "reports/sample_reports.h"
#include "reports/text.h"

namespace opgauge::samples {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(Text, ReplacesWhatCannotBeShown) {
  EXPECT_EQ(printable("é\n\t\x1b\r\xff\xc2\x9b"), "é\n\t����");
  EXPECT_EQ(printable("cut \xe2\x82"), "cut �");
  EXPECT_EQ(one_line("éé\néé", 4), "éé é...");
}

TEST(Console, ShowsAFailureInFull) {
  EXPECT_EQ(describe(failing("sum/a"), report_of({})), R"(fail: sum/a
  2 of 6 elements are wrong
  error ratio inf (above 1 fails), worst error 575488 ULP
  likely cause: clamped at 65504
  worst elements of output 1, float16[2, 3]:
    index   inputs               delegate  reference  float64   error (ULP)  allowed (ULP)
    [1, 2]  self=0.1 other=-inf  65504     70000      70000.25  575488       2.5
    node    op                error ratio  delegate drift  reference drift
    hidden  aten.mm.default   0.5          1e-07           2e-07
    logits  aten.sum.default  40           0.25            3e-07            <- at fault
    from  to     worst input  error ratio  error (ULP)
    -inf  -0     -1.5         0.125        1
    0     1e+35  88.5         inf          inf          <- wrong
  rule: default/all (what Vulkan grants)
  replay: opgauge run --filter 'sum/*'
)");
}

TEST(Console, EndsWithPlainTotals) {
  const std::string text = summarize(mixed_report());
  EXPECT_THAT(text, EndsWith("\n1 passed, 5 failed, 2 skipped\n"));
  EXPECT_THAT(text, HasSubstr("Unsupported:\n      1  because (exp/unsupported)\n"));
  EXPECT_THAT(text, Not(HasSubstr("exp/known_failure")));
  EXPECT_THAT(text, Not(HasSubstr("partial")));
}

TEST(Console, SaysThatARunIsPartial) {
  Report report = report_of({});
  report.partial = true;
  EXPECT_THAT(summarize(report), HasSubstr("partial"));
}

TEST(Console, ARareFailureIsNotLostAmongManyOfOneSort) {
  std::vector<Result> results = {with_status("z/rare", Status::Crash, "SIGSEGV")};
  for (int i = 0; i < 500; ++i) results.push_back(failing(fmt::format("sum/{}", i)));
  const std::string text = summarize(report_of(results));
  EXPECT_THAT(text, HasSubstr("== aten.sum.default: clamped at 65504 (500 cases)\n"));
  EXPECT_THAT(text, HasSubstr("and 490 more in the report\n"));
  EXPECT_THAT(text, HasSubstr("crash: z/rare\n  SIGSEGV\n"));
  EXPECT_LT(std::ranges::count(text, '\n'), 60);
}

TEST(Console, HostileTextCannotSteerATerminal) {
  const std::string text = summarize(hostile_report()) + describe(hostile_report().environment);
  EXPECT_EQ(printable(text), text);
  EXPECT_THAT(text, HasSubstr("Warnings:\n      1  </script>"));
}

TEST(Progress, DrawsABarOnATerminalAndClearsIt) {
  int screen = 0;
  int terminal = 0;
  ASSERT_EQ(openpty(&screen, &terminal, nullptr, nullptr, nullptr), 0);
  std::FILE* stream = fdopen(terminal, "w");
  Progress progress(stream, 2);
  progress.advance(failing("a"));
  progress.finish();
  std::fclose(stream);

  std::string shown;
  for (char letter = 0; read(screen, &letter, 1) == 1;) shown += letter;
  close(screen);
  EXPECT_THAT(shown, HasSubstr("[############............] 1/2 cases, 1 failed"));
  EXPECT_THAT(shown, EndsWith("\r\x1b[K"));
}

TEST(Progress, WritesNoEscapesToALog) {
  testing::internal::CaptureStdout();
  Progress progress(stdout, 1);
  progress.advance(passing("a"));
  progress.finish();
  EXPECT_THAT(testing::internal::GetCapturedStdout(), Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace opgauge::samples
