// Writes index.html: the page in the folder page/, with report.json inside it.
#include "report_page.h"
#include "reports/formats.h"

namespace opgauge {

std::string format_html(std::string_view report_json) {
  std::string page;
  page.reserve(kPageBeforeData.size() + report_json.size() + kPageAfterData.size());
  page += kPageBeforeData;
  // Without a `<`, no text can close the script element that holds it.
  for (size_t angle; (angle = report_json.find('<')) != std::string_view::npos;) {
    page.append(report_json.substr(0, angle)).append("\\u003c");
    report_json.remove_prefix(angle + 1);
  }
  page.append(report_json).append(kPageAfterData);
  return page;
}

}  // namespace opgauge
