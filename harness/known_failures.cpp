#include "harness/known_failures.h"

#include <algorithm>

#include "cases/error.h"
#include "harness/pattern.h"

namespace opgauge {
namespace {

constexpr std::array<std::string_view, 4> kFailureKindNames = {"wrong_result", "error", "crash",
                                                               "timeout"};

FailureKind read_failure_kind(const JsonValue& written) {
  const auto* found = std::ranges::find(kFailureKindNames, written.text());
  if (found == kFailureKindNames.end()) {
    written.reject(unknown_name("kind of failure", written.text(),
                                {kFailureKindNames.begin(), kFailureKindNames.end()}));
  }
  return static_cast<FailureKind>(found - kFailureKindNames.begin());
}

KnownFailure read_known_failure(const JsonValue& entry) {
  entry.allow_keys({"arch", "delegate", "driver", "ids", "fails_as", "intermittent", "reason"});
  KnownFailure known{.origin = entry.origin(),
                     .scope = read_scope(entry),
                     .id_patterns = read_texts(entry, "ids"),
                     .reason = read_reason(entry)};
  if (known.id_patterns.empty()) entry.reject("a known failure needs \"ids\"");
  for (const JsonValue& kind : entry["fails_as"].one_or_more()) {
    known.kinds.push_back(read_failure_kind(kind));
  }
  if (const auto intermittent = entry.find("intermittent"))
    known.intermittent = intermittent->flag();
  return known;
}

}  // namespace

std::string_view name_of(FailureKind kind) { return kFailureKindNames[static_cast<size_t>(kind)]; }

std::optional<FailureKind> failure_kind_of(const Result& result) {
  switch (result.status) {
    case Status::Fail:
      return result.error_ratio ? FailureKind::WrongResult : FailureKind::Error;
    case Status::Flaky:
      return result.error_ratio ? FailureKind::WrongResult : FailureKind::Crash;
    case Status::Crash:
      return FailureKind::Crash;
    case Status::Timeout:
      return FailureKind::Timeout;
    default:
      return std::nullopt;
  }
}

std::optional<FailureKind> listable_kind_of(const Result& result) {
  return result.rule == kRuleOfExpected ? std::nullopt : failure_kind_of(result);
}

bool KnownFailure::excuses(const Result& result) const {
  const std::optional<FailureKind> kind = listable_kind_of(result);
  return kind && std::ranges::count(kinds, *kind) > 0 && matches_any(id_patterns, result.id);
}

Platform platform_of(const Environment& environment) {
  return {environment.arch, environment.delegate, environment.driver};
}

std::vector<KnownFailure> read_known_failures(const Paths& paths) {
  std::vector<KnownFailure> entries;
  std::ranges::transform(read_entries(paths, "known_failures"), std::back_inserter(entries),
                         read_known_failure);
  return entries;
}

void apply_known_failures(const std::vector<KnownFailure>& entries, Result& result) {
  for (const KnownFailure& entry : entries) {
    if (entry.excuses(result)) {
      result.status = Status::KnownFailure;
      result.message = fmt::format("{}\n{}", entry.reason, result.message);
      return;
    }
    if (result.status == Status::Pass && !entry.intermittent &&
        matches_any(entry.id_patterns, result.id)) {
      result.status = Status::UnexpectedPass;
      result.message = fmt::format("it passes, but {} lists it as failing: {}",
                                   entry.origin.file->string(), entry.reason);
      return;
    }
  }
}

}  // namespace opgauge
