// Writes summary.md, for a pull request or a job summary on GitHub.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "reports/console.h"
#include "reports/formats.h"
#include "reports/tally.h"
#include "reports/text.h"

namespace opgauge {
namespace {

// In bytes, which are no fewer than characters. The rest of the limit is for the opening.
constexpr size_t kFailureTableBytes = 17000;
constexpr size_t kExampleBytes = 17000;
constexpr size_t kOtherTableBytes = 3000;
static_assert(2 * kFailureTableBytes + kExampleBytes + 3 * kOtherTableBytes + 5000 <
              kLongestSummary);

constexpr size_t kClosestShown = 5;

/// More backticks than any run of them in `text`.
std::string fence_for(std::string_view text, size_t shortest) {
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  return std::string(shortest, '`');
}

/// Only inside code does GitHub make no link, mention or markup of a text.
std::string code_span(std::string_view text, size_t longest = 200) {
  if (text.empty()) return "";
  const std::string line = one_line(text, longest);
  const bool padded = line.starts_with('`') || line.ends_with('`');
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(line, 1), padded ? " " : "", line);
}

/// A bar ends a table's cell even inside code.
std::string code_cell(std::string_view text) {
  std::string cell;
  for (const char letter : code_span(text)) {
    if (letter == '|') cell += '\\';
    cell += letter;
  }
  return cell;
}

/// `opening`, and as many of `count` parts as fit in `bytes`.
template <class PartAt>
std::string section_within(size_t bytes, std::string opening, size_t count, PartAt part_at) {
  if (count == 0) return "";
  for (size_t i = 0; i < count; ++i) {
    const std::string part = part_at(i);
    if (opening.size() + part.size() > bytes) {
      return opening + fmt::format("\n{} more are in `index.html`.\n", count - i);
    }
    opening += part;
  }
  return opening;
}

/// The message without the cause that it opens with.
std::string_view symptom_of(const Result& result, std::string_view cause) {
  const std::string_view message = result.message;
  if (!message.starts_with(cause)) return message;
  return message.substr(std::min(message.find_first_not_of(": \n", cause.size()), message.size()));
}

std::string failure_table(std::string_view title, const std::vector<ResultGroup>& groups) {
  const std::string opening = fmt::format(
      "\n### {}\n\n| Op | Cause | Cases | First case | Symptom |\n|---|---|--:|---|---|\n", title);
  return section_within(kFailureTableBytes, opening, groups.size(), [&](size_t i) {
    const Result& first = *groups[i].results.front();
    return fmt::format("| {} | {} | {} | {} | {} |\n", code_cell(groups[i].op),
                       code_cell(groups[i].cause), groups[i].results.size(), code_cell(first.id),
                       code_cell(symptom_of(first, groups[i].cause)));
  });
}

std::string failure_examples(const std::vector<ResultGroup>& groups, const Report& report) {
  if (groups.empty()) return "";
  const std::string opening = "\n<details><summary>The first case of each, in full</summary>\n";
  const auto example_at = [&](size_t i) {
    const std::string text = describe(*groups[i].results.front(), report);
    return fmt::format("\n{0}text\n{1}{0}\n", fence_for(text, 3), text);
  };
  return section_within(kExampleBytes, opening, groups.size(), example_at) + "\n</details>\n";
}

std::string reason_table(std::string_view title, const std::vector<ResultGroup>& groups) {
  const std::string opening =
      fmt::format("\n### {}\n\n| Cases | Reason | First case |\n|--:|---|---|\n", title);
  return section_within(kOtherTableBytes, opening, groups.size(), [&](size_t i) {
    return fmt::format("| {} | {} | {} |\n", groups[i].results.size(), code_cell(groups[i].cause),
                       code_cell(groups[i].results.front()->id));
  });
}

/// The passing case that uses most of its tolerance, for the few ops where that is most.
std::string closest_table(const Report& report) {
  std::map<std::string_view, const Result*> worst_of_op;
  for (const Result& result : report.results) {
    if (result.status != Status::Pass || result.error_ratio.value_or(0) <= 0) continue;
    const Result*& worst = worst_of_op[result.op];
    if (worst == nullptr || result.error_ratio > worst->error_ratio) worst = &result;
  }
  std::vector<const Result*> closest;
  closest.reserve(worst_of_op.size());
  for (const auto& [op, result] : worst_of_op) closest.push_back(result);
  std::ranges::stable_sort(closest, std::greater{}, &Result::error_ratio);
  const std::string opening =
      "\n### Closest to their tolerance\n\n| Case | Tolerance used | ULP |\n|---|--:|--:|\n";
  return section_within(kOtherTableBytes, opening, std::min(closest.size(), kClosestShown),
                        [&](size_t i) {
                          return fmt::format("| {} | {:.0f}% | {} |\n", code_cell(closest[i]->id),
                                             closest[i]->error_ratio.value_or(0) * 100,
                                             format_error(closest[i]->max_ulp));
                        });
}

std::string opening_of(const Report& report) {
  const Tally tally(report);
  const bool judged_none = tally.total() == tally[Status::Unsupported];
  const bool well = tally.failed() == 0 && !report.partial && !judged_none;
  std::string text = fmt::format("## {} opgauge: {}\n\n{}\n\n", well ? "✅" : "❌", tally.totals(),
                                 code_span(describe(report.environment), 500));
  if (report.partial) text += "**The run was interrupted, so this report is partial.**\n\n";
  if (report.shard.count > 1) {
    text += fmt::format("Shard {} of {}. ", report.shard.index, report.shard.count);
  }
  if (judged_none) return text + "**No case was judged.**\n";
  return text + fmt::format("In {:.1f} s: {}.\n", report.seconds, tally.by_status());
}

}  // namespace

std::string format_markdown(const Report& report) {
  const std::vector<ResultGroup> failures = group_failures(report);
  return opening_of(report) + failure_table("Failures", failures) +
         failure_examples(failures, report) +
         failure_table("Known failures", group_known_failures(report)) + closest_table(report) +
         reason_table("Unsupported", group_unsupported(report)) +
         reason_table("Warnings", group_warnings(report));
}

}  // namespace opgauge
