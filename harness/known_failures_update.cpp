#include "harness/known_failures_update.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cases/files.h"
#include "harness/known_failures.h"
#include "harness/pattern.h"
#include "harness/scope_json.h"

namespace opgauge {
namespace {

using Texts = std::vector<std::string>;

/// The patterns for an id, from the widest to the id itself. None is wider than one named case, so
/// an entry never hides a case that is added later.
Texts patterns_for(const std::string& id) {
  const size_t layout = id.rfind('/');
  const size_t dtype = id.rfind('/', layout - 1);
  const size_t swept = id.find('/', id.find('/') + 1);
  const auto part = [&](size_t from, size_t to) {
    return literal_pattern(id.substr(from, to - from));
  };
  const std::string name = part(0, swept);
  return {name + "/*",
          name + "/*" + part(dtype + 1, layout) + "/*",
          name + "/*" + part(layout, id.size()),
          name + "/*" + part(dtype + 1, id.size()),
          part(0, dtype) + "/*",
          part(0, layout) + "/*",
          part(0, dtype) + "/*" + part(layout, id.size()),
          literal_pattern(id)};
}

/// By id: how each judged case ended, and nothing for a case that did not run.
using Outcomes = std::map<std::string, std::optional<Status>>;

Outcomes outcomes_of(const Report& report, const Suite& all_cases) {
  Outcomes outcomes;
  for (const std::string& id : all_cases.ids()) outcomes[id] = std::nullopt;
  for (const Result& result : report.results) {
    outcomes[result.id] = result.status;
    if (!is_judged(result.status)) outcomes.erase(result.id);
  }
  return outcomes;
}

/// Few patterns that match `ids` and no other of `outcomes`.
Texts compress(const std::set<std::string>& ids, const Outcomes& outcomes) {
  Texts patterns;
  for (const std::string& id : ids) {
    if (matches_any(patterns, id)) continue;
    const Texts candidates = patterns_for(id);
    const std::string stem = id.substr(0, id.find('/') + 1);
    const auto catches_no_other = [&](const std::string& pattern) {
      for (auto other = outcomes.lower_bound(stem);
           other != outcomes.end() && other->first.starts_with(stem); ++other) {
        if (matches(pattern, other->first) && !ids.contains(other->first)) return false;
      }
      return true;
    };
    patterns.push_back(*std::find_if(candidates.begin(), candidates.end() - 1, catches_no_other));
  }
  return patterns;
}

/// Replaces each pattern that matches a passing case by patterns for those of its cases that fail
/// or did not run.
void drop_passing(KnownFailure& entry, const Outcomes& outcomes) {
  Texts kept;
  for (const std::string& pattern : entry.id_patterns) {
    std::set<std::string> staying;
    bool any_passes = false;
    for (const auto& [id, status] : outcomes) {
      if (!matches(pattern, id)) continue;
      any_passes = any_passes || status == Status::UnexpectedPass;
      if (!status || status == Status::KnownFailure) staying.insert(id);
    }
    std::ranges::move(any_passes ? compress(staying, outcomes) : Texts{pattern},
                      std::back_inserter(kept));
  }
  entry.id_patterns = std::move(kept);
}

std::vector<KnownFailure> entries_for_new_failures(const Report& report, const Outcomes& outcomes) {
  std::map<std::tuple<std::string, std::string, FailureKind>, std::set<std::string>> groups;
  for (const Result& result : report.results) {
    if (const auto kind = listable_kind_of(result)) {
      groups[{result.op, result.details->likely_cause, *kind}].insert(result.id);
    }
  }
  std::vector<KnownFailure> entries;
  for (const auto& [group, ids] : groups) {
    const auto& [op, symptom, kind] = group;
    entries.push_back(
        {.scope = {.delegates = {literal_pattern(report.environment.delegate)}},
         .id_patterns = compress(ids, outcomes),
         .kinds = {kind},
         .reason = fmt::format("Cause not yet found. Symptom in {}: {}.", op, symptom)});
  }
  return entries;
}

nlohmann::ordered_json entry_to_json(const KnownFailure& entry) {
  nlohmann::ordered_json json = {{"reason", entry.reason}};
  add_scope(json, entry.scope);
  Texts kinds;
  for (const FailureKind kind : entry.kinds) kinds.emplace_back(name_of(kind));
  add_texts(json, "fails_as", kinds);
  if (entry.intermittent) json["intermittent"] = true;
  json["ids"] = entry.id_patterns;
  return json;
}

}  // namespace

std::string update_known_failures(const std::filesystem::path& file, const Report& report,
                                  const Suite& all_cases) {
  const Outcomes outcomes = outcomes_of(report, all_cases);
  nlohmann::ordered_json json = {{"format", 1}};
  std::vector<KnownFailure> entries;
  if (std::filesystem::exists(file)) entries = read_known_failures({file});
  if (const std::string text = description_in(file); !text.empty()) json["description"] = text;
  for (KnownFailure& entry : entries) {
    if (entry.scope.covers(platform_of(report.environment)) && !entry.intermittent) {
      drop_passing(entry, outcomes);
    }
  }
  const size_t dropped =
      std::erase_if(entries, [](const auto& entry) { return entry.id_patterns.empty(); });
  const std::vector<KnownFailure> added = entries_for_new_failures(report, outcomes);
  entries.insert(entries.end(), added.begin(), added.end());

  json["known_failures"] = nlohmann::ordered_json::array();
  for (const KnownFailure& entry : entries) json["known_failures"].push_back(entry_to_json(entry));
  replace_file(file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  return fmt::format("{}: entries: {} added, {} removed, {} in all", file.string(), added.size(),
                     dropped, entries.size());
}

}  // namespace opgauge
