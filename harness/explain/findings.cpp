#include "harness/explain/findings.h"

#include <algorithm>

#include <fmt/core.h>

#include "reports/table.h"
#include "reports/text.h"

namespace opgauge {
namespace {

std::string labelled(std::string_view label, std::string_view text) {
  return fmt::format("{:<9}{}\n", label, one_line(text, 1000));
}

template <class Kind>
std::string labelled(std::string_view label, const std::vector<Finding<Kind>>& findings,
                     std::string_view otherwise) {
  std::string lines;
  for (const Finding<Kind>& each : findings) lines += labelled(std::exchange(label, ""), each.text);
  return findings.empty() ? labelled(label, otherwise) : lines;
}

std::string verdict_line(const Result& result) {
  std::string line(name_of(result.status));
  if (result.error_ratio) {
    line +=
        fmt::format(", error ratio {} (rule {})", format_error(result.error_ratio), result.rule);
  }
  return labelled("Verdict", line) + (result.message.empty() ? "" : labelled("", result.message));
}

std::string side_lines(const OutputFindings& output) {
  constexpr std::array kWords = {"both sides are as near to float64 as the dtype allows",
                                 "the delegate is further from float64",
                                 "the FP32 reference is further from float64",
                                 "both sides are about as far from float64"};
  const auto figures = [](std::string_view who, const Distance& distance) {
    return labelled("", fmt::format("{}: {} ULP at most, {} RMS", who,
                                    format_error(distance.largest), format_error(distance.rms)));
  };
  return labelled("Side", kWords[static_cast<size_t>(output.side)]) +
         figures("delegate", output.of_delegate) + figures("reference", output.of_reference);
}

std::string element_table(const std::vector<ElementShown>& elements) {
  std::vector<TableRow> rows = {
      {"index", "on the device", "inputs", "delegate", "reference", "float64", "ULP", "allowed"}};
  for (const auto& [element, address] : elements) {
    std::string inputs;
    for (const auto& [name, value] : element.inputs) {
      inputs += fmt::format("{}{}={}", inputs.empty() ? "" : " ", one_line(name),
                            static_cast<float>(value));
    }
    rows.push_back({describe(element.index), address, inputs, element.actual, element.reference,
                    element.float64, format_error(element.error_ulp),
                    format_error(element.allowed_ulp)});
  }
  return format_table(rows);
}

}  // namespace

bool Explanation::names(Place place) const {
  return std::ranges::count(places, place, &Finding<Place>::kind) > 0;
}

bool Explanation::names(Cause cause) const {
  return std::ranges::count(causes, cause, &Finding<Cause>::kind) > 0;
}

std::string describe(const Explanation& explanation) {
  std::string text = verdict_line(explanation.result);
  if (!explanation.subject.empty()) text += labelled("Subject", explanation.subject);
  const std::optional<OutputFindings>& output = explanation.output;
  const bool deviates = output && !output->worst.empty();
  if (output) text += side_lines(*output) + labelled("Errors", output->deviation);
  if (deviates) text += labelled("Where", explanation.places, "in no place that stands out");
  if (deviates || fails_the_run(explanation.result.status)) {
    text += labelled("Cause", explanation.causes,
                     output ? "unknown: nothing that was tried reproduces these values"
                            : "unknown: there are no values to examine");
  }
  if (!explanation.hint.empty()) text += labelled("Hint", explanation.hint);
  return deviates ? text + '\n' + element_table(output->worst) : text;
}

}  // namespace opgauge
