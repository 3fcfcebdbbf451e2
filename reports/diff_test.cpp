#include "reports/diff.h"

#include <gmock/gmock.h>

#include "reports/sample_reports.h"

namespace opgauge::samples {
namespace {

ReportDiff diff_of(const Result& before, const Result& after) {
  return diff_reports(report_of({before}), report_of({after}));
}

ReportDiff diff_of(Status before, Status after) {
  return diff_of(with_status("a", before), with_status("a", after));
}

TEST(Diff, AReportEqualsItself) {
  const ReportDiff diff = diff_reports(mixed_report(), mixed_report());
  EXPECT_FALSE(diff.has_regression());
  EXPECT_EQ(diff.still_broken, 5);
  EXPECT_EQ(diff.unchanged, 3);
}

TEST(Diff, LosingAPassIsARegressionAndGainingOneIsNot) {
  for (const Status status : kStatuses) {
    const bool is_right = status == Status::Pass || status == Status::UnexpectedPass;
    EXPECT_EQ(diff_of(Status::Pass, status).has_regression(), !is_right) << name_of(status);
    EXPECT_FALSE(diff_of(status, Status::Pass).has_regression()) << name_of(status);
  }
}

TEST(Diff, FollowsKnownFailures) {
  EXPECT_FALSE(diff_of(Status::Fail, Status::KnownFailure).has_regression());
  EXPECT_EQ(diff_of(Status::KnownFailure, Status::Crash).new_failures.size(), 1);
  EXPECT_EQ(diff_of(Status::KnownFailure, Status::UnexpectedPass).fixed.size(), 1);
}

TEST(Diff, FindsCasesThatComeAndGo) {
  const ReportDiff diff = diff_reports(
      report_of({passing("gone"), passing("declined"), with_status("idle", Status::Unsupported)}),
      report_of({with_status("declined", Status::Unsupported, "no int8"), passing("added"),
                 failing("added-wrong")}));
  EXPECT_EQ(diff.no_longer_run.size(), 2);
  EXPECT_EQ(diff.newly_run, 1);
  EXPECT_THAT(describe(diff), testing::HasSubstr("gone      pass, ratio 0.25, 1 ULP  absent\n"));
  EXPECT_THAT(describe(diff),
              testing::EndsWith("\nRegression: 1 new failure, 2 no longer run, 0 less accurate\n"));
}

TEST(Diff, TellsWorseAccuracyFromNoise) {
  EXPECT_TRUE(diff_of(passing("a", 0.1, 2), passing("a", 0.6, 12)).has_regression());
  EXPECT_EQ(diff_of(passing("a", 0.6, 12), passing("a", 0.1, 2)).more_accurate.size(), 1);
  for (const Result& after : {passing("a", 0.15, 3.5), passing("a", 0.5, 3)}) {
    const ReportDiff diff = diff_of(passing("a", 0.1, 2), after);
    EXPECT_FALSE(diff.has_regression());
    EXPECT_THAT(describe(diff), testing::HasSubstr("Small deviations (1)"));
  }
}

TEST(Diff, ATighterToleranceIsNoLossOfAccuracy) {
  EXPECT_EQ(diff_of(passing("a", 0.1, 20), passing("a", 0.9, 20)).unchanged, 1);
}

TEST(Diff, AnInterruptedRunIsARegression) {
  Report after = mixed_report();
  after.partial = true;
  EXPECT_TRUE(diff_reports(mixed_report(), after).has_regression());
}

}  // namespace
}  // namespace opgauge::samples
