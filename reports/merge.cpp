#include "reports/merge.h"

#include <set>

#include <fmt/format.h>

#include "cases/error.h"
#include "reports/text.h"

namespace opgauge {
namespace {

std::string shard_name(const Report& report) {
  return fmt::format("{}/{}", report.shard.index, report.shard.count);
}

void check_same_run(const Report& first, const Report& other) {
  const auto check = [&](std::string_view what, const std::string& ours,
                         const std::string& theirs) {
    require(ours == theirs, R"(shards {} and {} are not of one run: the {} is "{}" and "{}")",
            shard_name(first), shard_name(other), what, one_line(ours), one_line(theirs));
  };
  const Environment& ours = first.environment;
  const Environment& theirs = other.environment;
  check("number of shards", std::to_string(first.shard.count), std::to_string(other.shard.count));
  check("architecture", ours.arch, theirs.arch);
  check("delegate", ours.delegate, theirs.delegate);
  check("device", ours.device, theirs.device);
  check("driver", ours.driver, theirs.driver);
  check("compiler", ours.compiler, theirs.compiler);
  check("seed", std::to_string(ours.seed), std::to_string(theirs.seed));
  check("version of opgauge", ours.version, theirs.version);
  check("hash of the selected cases", first.shard.selection, other.shard.selection);
}

void check_complete(const std::vector<Report>& shards) {
  constexpr size_t kMissingNamed = 10;
  std::set<int> seen;
  for (const Report& report : shards) {
    check_same_run(shards.front(), report);
    require(!report.partial, "shard {} is partial: its run was interrupted", shard_name(report));
    require(seen.insert(report.shard.index).second, "shard {} is repeated", shard_name(report));
  }
  const int count = shards.front().shard.count;
  std::vector<std::string> missing;
  for (int index = 1; index <= count && missing.size() < kMissingNamed; ++index) {
    if (!seen.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  require(missing.empty(), "{} missing: {}", counted(count - seen.size(), "shard"),
          fmt::join(missing, ", "));
}

}  // namespace

Report merge_reports(const std::vector<Report>& shards) {
  require(!shards.empty(), "there is no report to merge");
  check_complete(shards);
  Report whole{.environment = shards.front().environment,
               .shard = {.selection = shards.front().shard.selection}};
  for (const Report& report : shards) {
    for (const auto& [name, count] : report.counters) whole.counters[name] += count;
    for (const auto& [name, reason] : report.rules) {
      const std::string& kept = whole.rules.try_emplace(name, reason).first->second;
      require(kept == reason, "the shards are not of one run: the tolerance rule {} differs",
              one_line(name));
    }
    whole.seconds += report.seconds;
    whole.results.insert(whole.results.end(), report.results.begin(), report.results.end());
  }
  sort_results(whole.results);
  return whole;
}

}  // namespace opgauge
