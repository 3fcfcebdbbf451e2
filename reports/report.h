// A whole run: what report.json holds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/result.h"

namespace opgauge {

struct Environment {
  /// `x86_64` or `arm64`.
  std::string arch;
  std::string delegate;
  std::string device;
  std::string driver;
  std::string compiler;
  uint64_t seed = 0;

  /// opgauge's own.
  std::string version;

  bool operator==(const Environment&) const = default;
};

struct Shard {
  /// From 1.
  int index = 1;
  int count = 1;

  /// A hash of all the ids that were divided, so that `merge` can tell shards of another selection.
  std::string selection;
};

struct Report {
  Environment environment;
  Shard shard;

  /// `fences_created` and `submits`, where the delegate can tell.
  std::map<std::string, uint64_t> counters;

  /// The reason of each tolerance rule that a result names.
  std::map<std::string, std::string> rules;

  /// Whether the run was interrupted, and so lacks results.
  bool partial = false;
  double seconds = 0;

  /// Sorted by id.
  std::vector<Result> results;
};

/// Sorts by id, and rejects an id that occurs twice.
void sort_results(std::vector<Result>& results);

/// Writes report.json, junit.xml, summary.md and index.html, each in one step.
void write_reports(const std::filesystem::path& folder, const Report& report);

/// Takes a report.json or its folder; rejects anything else.
Report read_report(const std::filesystem::path& path);

/// One line of JSON, as in report.json, and back. Workers send results this way.
std::string serialize(const Result& result);
Result deserialize_result(std::string_view line);

}  // namespace opgauge
