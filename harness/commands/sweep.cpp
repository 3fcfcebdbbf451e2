#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/measure/input_sweep.h"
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

  Progress progress(stderr, suite.size());
  Report report =
      run_suite(suite, config, standards,
                {.on_start = [](const Environment& on) { fmt::print("{}\n", describe(on)); },
                 .on_result = [&](const Result& chunk) { progress.advance(chunk); }});
  progress.finish();

  const Result joined = join_sweep(request, report.results);
  const std::string replay = shell_command(options.command_line);
  report.results = {with_ranges(joined, kRangesInTheReport, replay)};
  fmt::print("{}Every {} value in {:.1f} s.\n",
             describe(with_ranges(joined, kRangesOnTheConsole, ""), report), name_of(request.dtype),
             report.seconds);
  write_reports(config.out, report);
  return exit_status_of(report);
}

}  // namespace opgauge
