#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/measure/input_sweep.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/job.h"
#include "reports/console.h"

namespace opgauge {
namespace {

constexpr size_t kRangesInTheReport = 512;
constexpr size_t kRangesOnTheConsole = 32;

Result with_ranges(Result result, size_t count, const std::string& replay) {
  Details details = *result.details;
  details.ranges = coarsened(details.ranges, count);
  details.replay = replay;
  result.details = std::make_shared<const Details>(std::move(details));
  return result;
}

}  // namespace

int sweep_command(RunConfig config, const SweepOptions& options) {
  const SweepRequest request{options.op, parse_dtype(options.dtype), parse_layout(options.layout),
                             options.arguments};
  config.known_failures.clear();
  const Standards standards(config);
  const Suite suite = sweep_suite(request);

  make_report_folder(config.out);
  catch_interrupts();
  Progress progress(stderr, suite.size());
  Report report =
      run_suite(suite, config, standards,
                {.on_start = [](const Environment& on) { show(stdout, describe(on) + '\n'); },
                 .on_result = [&](const Result& chunk) { progress.advance(chunk); }});
  progress.finish();

  if (!report.results.empty()) {
    const Result joined = join_sweep(request, report.results);
    report.results = {with_ranges(joined, kRangesInTheReport, shell_command(options.command_line))};
    show(stdout, describe(with_ranges(joined, kRangesOnTheConsole, ""), report));
  }
  show(stdout, report.partial ? "The sweep was interrupted, so these results are partial.\n"
                              : fmt::format("Every {} value in {:.1f} s.\n", name_of(request.dtype),
                                            report.seconds));
  write_reports(config.out, report);
  return exit_status_of_interrupt().value_or(exit_status_of(report));
}

}  // namespace opgauge
