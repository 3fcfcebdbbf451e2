#include <fmt/core.h>

#include "cases/files.h"
#include "harness/commands/commands.h"
#include "harness/measure/calibration.h"
#include "harness/measure/rule_file.h"
#include "reports/console.h"

namespace opgauge {
namespace {

/// The architecture's file in the last folder of rules: the team's if it has one.
std::filesystem::path default_rule_file(const RunConfig& config) {
  std::filesystem::path folder;
  for (const auto& path : config.tolerances) {
    if (std::filesystem::is_directory(path)) folder = path;
  }
  return folder / (config.architecture + ".json");
}

}  // namespace

int calibrate_command(RunConfig config, const CalibrateOptions& options) {
  const std::filesystem::path file =
      options.file.empty() ? default_rule_file(config) : std::filesystem::path(options.file);
  if (std::filesystem::exists(file)) config.tolerances.push_back(file);
  const Calibration calibration = calibrate(config, options.seeds, [](const Report& report) {
    fmt::print(stderr, "{}: {} cases in {:.1f} s\n", describe(report.environment),
               report.results.size(), report.seconds);
  });
  fmt::print(
      "{} cases judged. Each scale is {:g} times the largest share of the default bound that was "
      "used, rounded up to a power of two.\n",
      calibration.judged, kCalibrationMargin);

  const RuleFileChange change =
      change_rule_file(file, calibration.superseded, calibration.proposed);
  if (change.diff.empty()) {
    fmt::print("{} needs no change.\n", file.string());
  } else {
    fmt::print("--- {0}\n+++ {0}\n{1}", file.string(), change.diff);
    if (options.write) replace_file(file, change.new_content);
    fmt::print("{}\n", options.write ? "Written." : "Not written; add --write to write it.");
  }
  for (const ToleranceRule& rule : calibration.needless) {
    fmt::print("No longer needed here: {} ({}); its cases pass without it.\n", rule.name,
               rule.origin.locate());
  }
  for (const Result& wrong : calibration.refused) {
    fmt::print("\nNo rule for {} in {}: this is a wrong result, even at {:g} times its bound.\n{}",
               wrong.op, name_of(wrong.dtype), kMostWidening, describe(wrong, {}));
  }
  return calibration.refused.empty() && calibration.judged > 0 ? 0 : 1;
}

}  // namespace opgauge
