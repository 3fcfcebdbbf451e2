#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/known_failures_update.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/run_suite.h"
#include "reports/console.h"
#include "reports/text.h"

namespace opgauge {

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
  const bool updates = !known_failures_to_update.empty();
  const Suite all_cases = updates ? load_all_cases(config) : Suite();
  make_report_folder(config.out);

  catch_interrupts();
  Progress progress(stderr, suite.size());
  const auto on_start = [&](const Environment& environment) {
    show(stdout, fmt::format("{}; {}\n", counted(suite.size(), "case"), describe(environment)));
  };
  const Report report =
      run_suite(suite, config, standards,
                {on_start, [&](const Result& result) { progress.advance(result); }});
  progress.finish();

  // The verdict is shown even if the disk turns out to be full.
  show(stdout, summarize(report));
  write_reports(config.out, report);
  show(stderr, fmt::format("Report: {}\n", (config.out / "index.html").string()));
  if (const auto status = exit_status_of_interrupt()) {
    if (updates) show(stderr, known_failures_to_update.string() + " was not updated.\n");
    return *status;
  }
  if (updates)
    show(stderr, update_known_failures(known_failures_to_update, report, all_cases) + '\n');
  return exit_status_of(report);
}

}  // namespace opgauge
