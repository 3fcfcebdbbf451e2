#include "reports/report.h"

#include <algorithm>
#include <future>

#include "cases/error.h"
#include "cases/files.h"
#include "reports/formats.h"
#include "reports/text.h"

namespace opgauge {

void sort_results(std::vector<Result>& results) {
  std::ranges::sort(results, {}, &Result::id);
  const auto repeated = std::ranges::adjacent_find(results, {}, &Result::id);
  if (repeated != results.end()) reject("the case {} occurs twice", one_line(repeated->id));
}

void write_reports(const std::filesystem::path& folder, const Report& report) {
  std::future<std::string> junit = std::async(format_junit, std::cref(report));
  const std::string json = format_json(report);
  replace_file(folder / "report.json", json);
  replace_file(folder / "junit.xml", junit.get());
  replace_file(folder / "summary.md", format_markdown(report));
  replace_file(folder / "index.html", format_html(json));
}

}  // namespace opgauge
