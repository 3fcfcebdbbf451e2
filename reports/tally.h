// Counts and groups of results, for the writers that summarise a report.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "reports/report.h"

namespace opgauge {

class Tally {
 public:
  Tally() = default;
  explicit Tally(const Report& report);

  void add(Status status) { ++counts_[static_cast<size_t>(status)]; }
  size_t operator[](Status status) const { return counts_[static_cast<size_t>(status)]; }

  size_t passed() const { return (*this)[Status::Pass]; }

  /// Those that fail the run.
  size_t failed() const;

  /// Unsupported cases and known failures.
  size_t skipped() const;
  size_t total() const { return passed() + failed() + skipped(); }

  /// `12 passed, 1 failed, 3 skipped`.
  std::string totals() const;

  /// `12 pass, 1 crash, 3 unsupported`: each status that occurs.
  std::string by_status() const;

 private:
  std::array<size_t, kStatuses.size()> counts_{};
};

/// Results that have something in common. They point into a report.
struct ResultGroup {
  /// Empty where the group spans operators.
  std::string op;
  std::string cause;
  std::vector<const Result*> results;
};

/// What fails the run, by op and likely cause. Here and below, the largest group comes first.
std::vector<ResultGroup> group_failures(const Report& report);

/// By op and the reason of their entry, which is the first line of their message.
std::vector<ResultGroup> group_known_failures(const Report& report);

/// By reason.
std::vector<ResultGroup> group_unsupported(const Report& report);
std::vector<ResultGroup> group_warnings(const Report& report);

}  // namespace opgauge
