// The text of each file that `write_reports` writes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "reports/report.h"

namespace opgauge {

inline constexpr int kReportFormat = 1;

/// JSON has no infinity, so an error of this size or more is written as this and read as infinite.
inline constexpr double kInfiniteError = 1e30;

/// GitHub's limit for a comment, which is tighter than that for a job summary.
inline constexpr size_t kLongestSummary = 65536;

std::string format_json(const Report& report);
std::string format_junit(const Report& report);
std::string format_markdown(const Report& report);

/// Takes the text of `format_json`, from which the page draws itself.
std::string format_html(std::string_view report_json);

}  // namespace opgauge
