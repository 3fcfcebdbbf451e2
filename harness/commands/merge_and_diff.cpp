#include <algorithm>

#include <fmt/core.h>

#include "harness/commands/commands.h"
#include "harness/runner/run_suite.h"
#include "reports/console.h"
#include "reports/diff.h"
#include "reports/merge.h"

namespace opgauge {

int merge_command(const Paths& shards, const std::filesystem::path& out) {
  std::vector<Report> reports;
  std::ranges::transform(shards, std::back_inserter(reports), read_report);
  const Report whole = merge_reports(reports);
  write_reports(out, whole);
  fmt::print("{}", summarize(whole));
  return exit_status_of(whole);
}

int diff_command(const std::filesystem::path& before, const std::filesystem::path& after) {
  const Report old_report = read_report(before);
  const Report new_report = read_report(after);
  const ReportDiff diff = diff_reports(old_report, new_report);
  fmt::print("{}", describe(diff));
  return diff.has_regression() ? 1 : 0;
}

}  // namespace opgauge
