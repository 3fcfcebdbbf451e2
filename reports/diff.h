// Compares two reports: before and after a change, or one architecture against another.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.h"

namespace opgauge {

/// One case in both reports. A side that lacks it is empty.
struct ResultChange {
  std::optional<Result> before;
  std::optional<Result> after;
};

struct ReportDiff {
  Environment before;
  Environment after;
  bool after_is_partial = false;

  /// Broken now, and not before; or a known failure that now fails in another way.
  std::vector<ResultChange> new_failures;

  /// Judged before, and now absent or unsupported.
  std::vector<ResultChange> no_longer_run;

  /// Passing in both, with an error that more than doubled, and grew by over one ULP and by over a
  /// tenth of the tolerance. The largest growth comes first.
  std::vector<ResultChange> less_accurate;

  /// The reverse of that.
  std::vector<ResultChange> more_accurate;

  /// Passing in both, with a worst error that differs by less.
  std::vector<ResultChange> deviating;

  std::vector<ResultChange> fixed;

  /// Judged now, and not before, without failing the run.
  size_t newly_run = 0;
  size_t still_broken = 0;
  size_t unchanged = 0;

  /// Whether there is a new failure, a case no longer run or a less accurate one, or the later run
  /// was interrupted.
  bool has_regression() const;
};

ReportDiff diff_reports(const Report& before, const Report& after);

/// Each kind of change with its first cases, then the counts.
std::string describe(const ReportDiff& diff);

}  // namespace opgauge
