#include <optional>

#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/known_failures_update.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/run_suite.h"
#include "reports/console.h"

namespace opgauge {
namespace {

bool selects_whole_cases(const Selection& selection) {
  return selection.dtypes.empty() && selection.layouts.empty() && selection.id_patterns.empty() &&
         selection.shard_count == 1;
}

}  // namespace

void make_report_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) reject("{}: cannot write: {}", folder.string(), error.message());
}

int run_command(RunConfig config, const std::filesystem::path& known_failures_to_update) {
  if (std::filesystem::exists(known_failures_to_update)) {
    config.known_failures.push_back(known_failures_to_update);
  }
  const Standards standards(config);
  const Suite suite = load_nonempty_suite(config);
  make_report_folder(config.out);

  catch_interrupts();
  Progress progress(stderr, suite.size());
  const auto on_start = [&](const Environment& environment) {
    fmt::print("{} cases; {}\n", suite.size(), describe(environment));
    std::fflush(stdout);
  };
  const Report report =
      run_suite(suite, config, standards,
                {on_start, [&](const Result& result) { progress.advance(result); }});
  progress.finish();

  // The verdict is shown even if the disk turns out to be full.
  fmt::print("{}", summarize(report));
  std::fflush(stdout);
  write_reports(config.out, report);
  fmt::print(stderr, "Report: {}\n", (config.out / "index.html").string());
  if (const auto status = exit_status_of_interrupt()) return *status;

  if (!known_failures_to_update.empty()) {
    fmt::print(stderr, "{}\n",
               update_known_failures(known_failures_to_update, report,
                                     selects_whole_cases(config.selection)));
  }
  return exit_status_of(report);
}

}  // namespace opgauge
