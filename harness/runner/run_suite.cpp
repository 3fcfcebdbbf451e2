#include "harness/runner/run_suite.h"

#include <algorithm>
#include <chrono>

#include "harness/namesakes.h"
#include "harness/runner/scheduler.h"

namespace opgauge {

Standards::Standards(const RunConfig& config)
    : rules(read_tolerance_rules(config.tolerances)),
      known_failures(read_known_failures(config.known_failures)) {}

Environment environment_of(const RunConfig& config, const DeviceInfo& device) {
  return {config.architecture, config.delegate.name, device.name,      device.driver,
          compiler_name(),     config.seed,          opgauge_version()};
}

Report run_suite(const Suite& suite, const RunConfig& config, const Standards& standards,
                 const RunObserver& observer) {
  const auto start = std::chrono::steady_clock::now();
  Report report{
      .environment = environment_of(config, {}),
      .shard = {config.selection.shard_index, config.selection.shard_count, suite.selection_hash}};
  report.results.reserve(suite.size());
  std::vector<KnownFailure> known;
  std::vector<KnownFailure> not_bundled;
  std::set<std::string> namesakes;

  const auto on_device = [&](const DeviceInfo& device) {
    report.environment = environment_of(config, device);
    const Platform platform = platform_of(report.environment);
    std::ranges::copy_if(standards.known_failures, std::back_inserter(known),
                         [&](const KnownFailure& entry) { return entry.scope.covers(platform); });
    std::ranges::copy_if(known, std::back_inserter(not_bundled), [&](const KnownFailure& entry) {
      return entry.origin.file->parent_path() != config.data_folder / "known-failures";
    });
    if (not_bundled.size() < known.size())
      namesakes = ids_in_namesakes(suite, config.data_folder / "suites");
    observer.on_start(report.environment);
  };
  const auto on_result = [&](Result result) {
    apply_known_failures(namesakes.contains(result.id) ? not_bundled : known, result);
    if (!result.rule.empty()) report.rules.try_emplace(result.rule);
    observer.on_result(report.results.emplace_back(std::move(result)));
  };
  if (const auto counters =
          run_in_workers(suite, config, standards.rules, {on_device, on_result})) {
    report.counters = {{"fences_created", counters->fences_created},
                       {"submits", counters->submits}};
  }

  for (const ToleranceRule& rule : standards.rules) {
    if (report.rules.contains(rule.name)) report.rules[rule.name] = rule.reason;
  }
  sort_results(report.results);
  report.partial = report.results.size() < suite.size();
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

int exit_status_of(const Report& report) {
  const bool is_well = !report.partial &&
                       std::ranges::any_of(report.results, is_judged, &Result::status) &&
                       std::ranges::none_of(report.results, fails_the_run, &Result::status);
  return is_well ? 0 : 1;
}

}  // namespace opgauge
