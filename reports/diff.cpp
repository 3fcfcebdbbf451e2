#include "reports/diff.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string_view>

#include <fmt/core.h>

#include "reports/console.h"
#include "reports/table.h"
#include "reports/text.h"

namespace opgauge {
namespace {

constexpr size_t kChangesShown = 40;

bool was_judged(const Result* result) { return result != nullptr && is_judged(result->status); }

bool is_right(const Result& result) {
  return result.status == Status::Pass || result.status == Status::UnexpectedPass;
}

/// Any change in the order of a sum moves the worst error a little, which is no regression. The
/// ULP tells a worse result from a tighter tolerance.
bool is_much_worse(const Result& from, const Result& to) {
  const double ratio = from.error_ratio.value_or(0);
  const bool ulp_grew = !from.max_ulp || !to.max_ulp || *to.max_ulp > *from.max_ulp + 1;
  return ulp_grew && to.error_ratio.value_or(0) > std::max(2 * ratio, ratio + 0.1);
}

/// The list that a case belongs in, or else null after counting it.
std::vector<ResultChange>* classify(const Result* before, const Result* after, ReportDiff& diff) {
  const auto count_in = [](size_t& count) {
    ++count;
    return nullptr;
  };
  if (!was_judged(after)) {
    return was_judged(before) ? &diff.no_longer_run : count_in(diff.unchanged);
  }
  const bool fails = fails_the_run(after->status) && !is_right(*after);
  if (!was_judged(before)) return fails ? &diff.new_failures : count_in(diff.newly_run);
  if (!is_right(*after)) {
    const bool is_new = is_right(*before) || (fails && before->status == Status::KnownFailure);
    return is_new ? &diff.new_failures : count_in(diff.still_broken);
  }
  if (!is_right(*before)) return &diff.fixed;
  if (is_much_worse(*before, *after)) return &diff.less_accurate;
  if (is_much_worse(*after, *before)) return &diff.more_accurate;
  return before->max_ulp == after->max_ulp ? count_in(diff.unchanged) : &diff.deviating;
}

std::optional<Result> copy_of(const Result* result) {
  return result == nullptr ? std::nullopt : std::optional(*result);
}

void sort_by_size_of_change(std::vector<ResultChange>& changes) {
  std::ranges::stable_sort(changes, std::greater{}, [](const ResultChange& change) {
    return std::abs(change.after->error_ratio.value_or(0) - change.before->error_ratio.value_or(0));
  });
}

std::string describe_side(const std::optional<Result>& result) {
  if (!result) return "absent";
  if (!result->error_ratio) return std::string(name_of(result->status));
  return fmt::format("{}, ratio {}, {} ULP", name_of(result->status),
                     format_error(result->error_ratio), format_error(result->max_ulp));
}

std::string describe_changes(std::string_view title, const std::vector<ResultChange>& changes) {
  if (changes.empty()) return "";
  std::vector<TableRow> rows = {{"case", "before", "after", "message"}};
  for (const auto& [before, after] :
       std::span(changes).first(std::min(changes.size(), kChangesShown))) {
    rows.push_back({after ? after->id : before->id, describe_side(before), describe_side(after),
                    after ? one_line(after->message, 100) : ""});
  }
  std::string text = fmt::format("{} ({}):\n{}", title, changes.size(), format_table(rows));
  if (changes.size() > kChangesShown) {
    text += fmt::format("    and {} more\n", changes.size() - kChangesShown);
  }
  return text + '\n';
}

/// Between architectures thousands of cases deviate, so each op shows only its largest change.
std::string describe_deviations(const std::vector<ResultChange>& changes) {
  if (changes.empty()) return "";
  std::map<std::string_view, size_t> count_of_op;
  std::vector<const ResultChange*> largest;
  for (const ResultChange& change : changes) {
    if (count_of_op[change.after->op]++ == 0) largest.push_back(&change);
  }
  std::vector<TableRow> rows = {{"op", "cases", "largest change", "before", "after"}};
  for (const ResultChange* change : largest) {
    rows.push_back({change->after->op, std::to_string(count_of_op[change->after->op]),
                    change->after->id, describe_side(change->before),
                    describe_side(change->after)});
  }
  return fmt::format("Small deviations ({}):\n{}\n", changes.size(), format_table(rows));
}

}  // namespace

bool ReportDiff::has_regression() const {
  return after_is_partial || !new_failures.empty() || !no_longer_run.empty() ||
         !less_accurate.empty();
}

ReportDiff diff_reports(const Report& before, const Report& after) {
  std::map<std::string_view, std::pair<const Result*, const Result*>> sides_of_id;
  for (const Result& result : before.results) sides_of_id[result.id].first = &result;
  for (const Result& result : after.results) sides_of_id[result.id].second = &result;

  ReportDiff diff{before.environment, after.environment, after.partial};
  for (const auto& [id, sides] : sides_of_id) {
    if (auto* changes = classify(sides.first, sides.second, diff)) {
      changes->push_back({copy_of(sides.first), copy_of(sides.second)});
    }
  }
  sort_by_size_of_change(diff.less_accurate);
  sort_by_size_of_change(diff.more_accurate);
  sort_by_size_of_change(diff.deviating);
  return diff;
}

std::string describe(const ReportDiff& diff) {
  std::string text =
      fmt::format("before: {}\nafter:  {}\n\n", describe(diff.before), describe(diff.after));
  if (diff.before.seed != diff.after.seed) {
    text += "The seeds differ, so the two runs had different inputs.\n\n";
  }
  text += describe_deviations(diff.deviating);
  text += describe_changes("More accurate", diff.more_accurate);
  text += describe_changes("Fixed", diff.fixed);
  text += describe_changes("Less accurate, though still passing", diff.less_accurate);
  text += describe_changes("No longer run", diff.no_longer_run);
  text += describe_changes("New failures", diff.new_failures);
  if (diff.after_is_partial) text += "The later run was interrupted, so its report is partial.\n";
  text += fmt::format(
      "{} fixed, {} more accurate, {} deviating slightly, {} newly run, {} still broken, "
      "{} unchanged\n",
      diff.fixed.size(), diff.more_accurate.size(), diff.deviating.size(), diff.newly_run,
      diff.still_broken, diff.unchanged);
  return text + fmt::format("{}: {}, {} no longer run, {} less accurate\n",
                            diff.has_regression() ? "Regression" : "No regression",
                            counted(diff.new_failures.size(), "new failure"),
                            diff.no_longer_run.size(), diff.less_accurate.size());
}

}  // namespace opgauge
