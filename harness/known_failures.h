// Failures that a team knows of, so that it can gate on what is new.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/scope.h"
#include "reports/report.h"

namespace opgauge {

/// How a case fails. An entry excuses no other way than its own.
enum class FailureKind { WrongResult, Error, Crash, Timeout };

std::string_view name_of(FailureKind kind);

/// Nothing unless the result is a failure that no entry has excused.
std::optional<FailureKind> failure_kind_of(const Result& result);

/// The same, but nothing for a wrong `expected`, which is no fault of the delegate.
std::optional<FailureKind> listable_kind_of(const Result& result);

struct KnownFailure {
  Origin origin;
  Scope scope;
  std::vector<std::string> id_patterns;
  std::vector<FailureKind> kinds;
  std::string reason;

  /// The fault shows only with some data or timing, so a pass is not news.
  bool intermittent = false;

  bool excuses(const Result& result) const;
};

Platform platform_of(const Environment& environment);

/// Rejects a bad file.
std::vector<KnownFailure> read_known_failures(const Paths& paths);

/// Turns a failure that is listed into `known_failure`, and a pass that is listed into
/// `unexpected_pass`. `entries` are those of the run's platform.
void apply_known_failures(const std::vector<KnownFailure>& entries, Result& result);

}  // namespace opgauge
