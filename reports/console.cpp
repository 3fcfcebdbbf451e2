#include "reports/console.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "reports/table.h"
#include "reports/tally.h"
#include "reports/text.h"

namespace opgauge {
namespace {

// A broken driver can fail every case; the report holds what the console leaves out.
constexpr size_t kInFullForEachGroup = 2;
constexpr size_t kInFullAtMost = 30;
constexpr size_t kLinesForEachGroup = 8;
constexpr size_t kLinesAtMost = 200;
constexpr size_t kReasonsShown = 10;

std::string indented(std::string_view text) {
  std::string lines = "  ";
  for (const char letter : printable(text)) {
    lines += letter;
    if (letter == '\n') lines += "  ";
  }
  return lines + '\n';
}

/// Inputs are mostly floats, whose digits past a float's would be noise.
std::string format_input(double value) {
  const auto narrow = static_cast<float>(value);
  return narrow == value && std::abs(value) < 0x1p24 ? fmt::format("{}", narrow)
                                                     : fmt::format("{}", value);
}

std::string describe_output(const WrongOutput& output, const char* source) {
  std::vector<TableRow> rows = {
      {"index", "inputs", source, "reference", "float64", "error (ULP)", "allowed (ULP)"}};
  for (const WrongElement& element : output.worst) {
    std::string inputs;
    for (const auto& [name, value] : element.inputs) {
      inputs += fmt::format("{}{}={}", inputs.empty() ? "" : " ", name, format_input(value));
    }
    rows.push_back({describe(element.index), inputs, element.actual, element.reference,
                    element.float64, format_error(element.error_ulp),
                    format_error(element.allowed_ulp)});
  }
  if (output.worst.empty()) return "";
  return fmt::format("  worst elements of output {}, {}:\n{}", output.position,
                     describe(output.type), format_table(rows));
}

std::string describe_nodes(const std::vector<NodeError>& nodes) {
  std::vector<TableRow> rows = {
      {"node", "op", "error ratio", "delegate drift", "reference drift", ""}};
  for (const NodeError& node : nodes) {
    rows.push_back({node.name, node.op, format_error(node.error_ratio),
                    format_error(node.delegate_drift), format_error(node.reference_drift),
                    node.error_ratio > 1 ? "<- at fault" : ""});
  }
  return format_table(rows);
}

std::string describe_ranges(const std::vector<RangeError>& ranges) {
  std::vector<TableRow> rows = {{"from", "to", "worst input", "error ratio", "error (ULP)", ""}};
  for (const RangeError& range : ranges) {
    rows.push_back({format_input(range.low), format_input(range.high),
                    format_input(range.worst_input), format_error(range.error_ratio),
                    format_error(range.max_ulp), range.error_ratio > 1 ? "<- wrong" : ""});
  }
  return format_table(rows);
}

std::string describe_rule(const std::string& rule, const Report& report) {
  if (rule.empty() || rule == kRuleOfExpected) return "";
  const auto reason = report.rules.find(rule);
  if (reason == report.rules.end()) return indented("rule: " + rule);
  return indented(fmt::format("rule: {} ({})", rule, reason->second));
}

std::string heading_of(const Result& result) {
  return fmt::format("{}: {}", name_of(result.status), one_line(result.id, 1000));
}

/// Takes up to `wanted` items from the front of `items`, as far as `budget` lasts.
std::span<const Result* const> take_results(std::span<const Result* const>& items, size_t wanted,
                                            size_t& budget) {
  const auto taken = items.first(std::min({wanted, budget, items.size()}));
  items = items.subspan(taken.size());
  budget -= taken.size();
  return taken;
}

std::string summarize_failures(const Report& report) {
  const std::vector<ResultGroup> groups = group_failures(report);
  // With many groups, one case of each says more than two of the first few.
  const size_t in_full =
      groups.size() * kInFullForEachGroup > kInFullAtMost ? 1 : kInFullForEachGroup;
  size_t full_budget = kInFullAtMost;
  size_t line_budget = kLinesAtMost;
  std::string text;
  for (const ResultGroup& group : groups) {
    text += fmt::format("== {}: {} ({})\n", one_line(group.op), one_line(group.cause),
                        counted(group.results.size(), "case"));
    std::span<const Result* const> rest = group.results;
    for (const Result* result : take_results(rest, in_full, full_budget)) {
      text += describe(*result, report);
    }
    for (const Result* result : take_results(rest, kLinesForEachGroup, line_budget)) {
      text += fmt::format("{}: {}\n", heading_of(*result), one_line(result->message, 120));
    }
    if (!rest.empty() && rest.size() < group.results.size()) {
      text += fmt::format("and {} more in the report\n", rest.size());
    }
    text += '\n';
  }
  return text;
}

std::string summarize_reasons(std::string_view title, const std::vector<ResultGroup>& groups) {
  if (groups.empty()) return "";
  std::string text = fmt::format("{}:\n", title);
  for (const ResultGroup& group : std::span(groups).first(std::min(groups.size(), kReasonsShown))) {
    text += fmt::format("{:>7}  {} ({}{})\n", group.results.size(), one_line(group.cause),
                        group.results.size() > 1 ? "such as " : "",
                        one_line(group.results.front()->id));
  }
  if (groups.size() > kReasonsShown) {
    text += fmt::format("and {} in the report\n",
                        counted(groups.size() - kReasonsShown, "other reason"));
  }
  return text + '\n';
}

}  // namespace

std::string describe(const Environment& environment) {
  const std::string driver = environment.driver.empty() ? "" : ", " + environment.driver;
  return one_line(fmt::format("{} on {}{}, {}, seed {}", environment.delegate, environment.device,
                              driver, environment.arch, environment.seed),
                  500);
}

std::string describe(const Result& result, const Report& report) {
  std::string text = heading_of(result) + '\n';
  if (!result.message.empty()) text += indented(result.message);
  if (!result.warning.empty()) text += indented("warning: " + result.warning);
  if (result.error_ratio) {
    text += fmt::format("  error ratio {} (above 1 fails), worst error {} ULP\n",
                        format_error(result.error_ratio), format_error(result.max_ulp));
  }
  const Details none;
  const Details& details = result.details ? *result.details : none;
  if (result.message.find(details.likely_cause) == std::string::npos) {
    text += indented("likely cause: " + details.likely_cause);
  }
  if (details.output)
    text +=
        describe_output(*details.output, result.rule == kRuleOfExpected ? "expected" : "delegate");
  text += describe_nodes(details.nodes);
  text += describe_ranges(details.ranges);
  text += describe_rule(result.rule, report);
  if (!details.replay.empty()) text += indented("replay: " + details.replay);
  return text;
}

std::string summarize(const Report& report) {
  const Tally tally(report);
  std::string text = summarize_reasons("Unsupported", group_unsupported(report));
  text += summarize_reasons("Warnings", group_warnings(report));
  text += summarize_failures(report);
  if (report.partial) text += "The run was interrupted, so these results are partial.\n";
  text += fmt::format("{} in {:.1f} s{}{}\n", counted(tally.total(), "case"), report.seconds,
                      tally.total() > 0 ? ": " : "", tally.by_status());
  return text + tally.totals() + '\n';
}

}  // namespace opgauge
