#include "harness/fuzz/fuzz.h"

#include <algorithm>

#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/job.h"
#include "harness/shrink/shrink.h"
#include "reports/text.h"

namespace opgauge {
namespace {

constexpr double kSecondsToShrinkAFinding = 10;

/// The command that draws and runs the finding's case again.
std::string redraw_command(const FuzzFinding& finding, const RunConfig& config,
                           const std::vector<std::string>& typed_paths) {
  std::vector<std::string> words = config.replay_words;
  std::ranges::replace(words, std::string("run"), std::string("fuzz"));
  std::erase(words, "--ignore-known-failures");
  words.insert(words.end(), {"--op=" + finding.example.result.op,
                             fmt::format("--first={}", finding.number), "--cases=1"});
  words.insert(words.end(), typed_paths.begin(), typed_paths.end());
  return shell_command(words);
}

void shrink_finding(const FuzzFinding& finding, const RunConfig& config,
                    const std::vector<ToleranceRule>& rules) {
  const Result& result = finding.example.result;
  const std::filesystem::path file =
      config.out / fmt::format("{}-seed{}-case{}-{}.json", result.op, config.seed, finding.number,
                               name_of(result.layout));
  const Shrunk shrunk =
      shrink_to_file(finding.example.source, config, rules, file, kSecondsToShrinkAFinding);
  if (!shrunk.failed_again) return fmt::print("  It did not fail again when run alone.\n");
  fmt::print("  Shrunk to {}: {}\n  Run it: {}\n", describe_size(shrunk.smallest.source),
             one_line(shrunk.smallest.result.message),
             printable(shrunk.smallest.result.details->replay));
}

}  // namespace

int fuzz_command(const RunConfig& config, const FuzzBudget& budget,
                 const std::vector<std::string>& typed_paths) {
  require_computing_delegate(config);
  const std::vector<ToleranceRule> rules = read_tolerance_rules(config.tolerances);
  catch_interrupts();
  const FuzzOutcome outcome = fuzz(config, rules, budget);
  fmt::print("{} of {}, seed {}: {} judged, {} unsupported; {}\n", counted(outcome.cases, "case"),
             counted(outcome.ops, "op"), config.seed, counted(outcome.judged, "result"),
             outcome.unsupported, counted(outcome.findings.size(), "finding"));
  for (const FuzzFinding& finding : outcome.findings) {
    const Result& result = finding.example.result;
    fmt::print("\n{} ({} of this sort)\n  {}: {}\n  Draw it again: {}\n", result.id, finding.count,
               name_of(result.status), one_line(result.message),
               printable(redraw_command(finding, config, typed_paths)));
    if (interrupting_signal() == 0) shrink_finding(finding, config, rules);
    std::fflush(stdout);
  }
  if (const auto status = exit_status_of_interrupt()) return *status;
  return outcome.judged > 0 && outcome.findings.empty() ? 0 : 1;
}

}  // namespace opgauge
