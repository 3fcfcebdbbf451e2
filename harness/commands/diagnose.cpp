#include <fmt/core.h>

#include "harness/commands/commands.h"
#include "harness/explain/explain.h"
#include "harness/runner/isolated_delegate.h"
#include "harness/shrink/shrink.h"
#include "harness/suite.h"
#include "reports/text.h"

namespace opgauge {

int explain_command(const RunConfig& config, const std::string& id) {
  const std::vector<ToleranceRule> rules = read_tolerance_rules(config.tolerances);
  const Case found = load_case(config, id);
  IsolatedDelegate delegate(config);
  const Explanation explanation = explain(found, {config, delegate, rules});
  fmt::print("{}\n{} on {}\n\n{}", printable(id), config.delegate.name,
             printable(delegate.device().name), describe(explanation));
  return 0;
}

int shrink_command(const RunConfig& config, const std::string& id,
                   const std::filesystem::path& file, double seconds) {
  const Case found = load_case(config, id);
  std::error_code absent;
  require(!std::filesystem::equivalent(file, *found.origin.file, absent),
          "{} holds the case itself; name another file with --out", file.string());
  const Shrunk shrunk =
      shrink_to_file(found, config, read_tolerance_rules(config.tolerances), file, seconds);
  const Result& result = shrunk.smallest.result;
  if (!fails_the_run(result.status)) {
    fmt::print(
        stderr, "opgauge: the delegate does not fail {}, so there is nothing to shrink: {}\n",
        printable(id), result.status == Status::Pass ? "it passes" : one_line(result.message));
    return 1;
  }
  fmt::print("From {}\nto   {}, in {}{}\n", describe_size(found),
             describe_size(shrunk.smallest.source), counted(shrunk.trials, "trial"),
             shrunk.ran_out_of_time ? "; with more --seconds it may get smaller" : "");
  fmt::print("{}: {}\nWrote {}\n", name_of(result.status), printable(result.message),
             file.string());
  if (!shrunk.failed_again) {
    fmt::print(stderr, "opgauge: the failure did not repeat, so the file holds the whole case\n");
    return 1;
  }
  fmt::print("Run it: {}\n", printable(result.details->replay));
  return 0;
}

}  // namespace opgauge
