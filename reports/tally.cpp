#include "reports/tally.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace opgauge {
namespace {

/// An op and a cause; none for a result that belongs to no group.
using GroupKey = std::optional<std::pair<std::string_view, std::string_view>>;

std::vector<ResultGroup> group_by(const Report& report, GroupKey (*key_of)(const Result&)) {
  std::map<GroupKey::value_type, std::vector<const Result*>> members;
  for (const Result& result : report.results) {
    if (const GroupKey key = key_of(result)) members[*key].push_back(&result);
  }
  std::vector<ResultGroup> groups;
  groups.reserve(members.size());
  for (auto& [key, results] : members) {
    groups.push_back({std::string(key.first), std::string(key.second), std::move(results)});
  }
  std::ranges::stable_sort(groups, std::greater{},
                           [](const ResultGroup& group) { return group.results.size(); });
  return groups;
}

GroupKey op_and_cause(const Result& result) {
  const bool has_cause = result.details && !result.details->likely_cause.empty();
  return {{result.op, has_cause ? result.details->likely_cause : name_of(result.status)}};
}

}  // namespace

Tally::Tally(const Report& report) {
  for (const Result& result : report.results) add(result.status);
}

size_t Tally::failed() const {
  size_t count = 0;
  for (const Status status : kStatuses) count += fails_the_run(status) ? (*this)[status] : 0;
  return count;
}

size_t Tally::skipped() const {
  return (*this)[Status::Unsupported] + (*this)[Status::KnownFailure];
}

std::string Tally::totals() const {
  return fmt::format("{} passed, {} failed, {} skipped", passed(), failed(), skipped());
}

std::string Tally::by_status() const {
  std::string text;
  for (const Status status : kStatuses) {
    if ((*this)[status] == 0) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", (*this)[status], name_of(status));
  }
  return text;
}

std::vector<ResultGroup> group_failures(const Report& report) {
  return group_by(report, [](const Result& result) {
    return fails_the_run(result.status) ? op_and_cause(result) : std::nullopt;
  });
}

std::vector<ResultGroup> group_known_failures(const Report& report) {
  return group_by(report, [](const Result& result) {
    const auto reason = std::string_view(result.message).substr(0, result.message.find('\n'));
    return result.status == Status::KnownFailure ? GroupKey({result.op, reason}) : std::nullopt;
  });
}

std::vector<ResultGroup> group_unsupported(const Report& report) {
  return group_by(report, [](const Result& result) {
    return is_judged(result.status) ? std::nullopt : GroupKey({"", result.message});
  });
}

std::vector<ResultGroup> group_warnings(const Report& report) {
  return group_by(report, [](const Result& result) {
    return result.warning.empty() ? std::nullopt : GroupKey({"", result.warning});
  });
}

}  // namespace opgauge
