#include "reports/table.h"

#include <algorithm>
#include <cstddef>

#include <fmt/core.h>

#include "reports/text.h"

namespace opgauge {

std::string format_table(const std::vector<TableRow>& rows) {
  if (rows.size() < 2) return "";
  std::vector<std::string> lines(rows.size(), "  ");
  for (size_t column = 0; column < rows.front().size(); ++column) {
    size_t width = 0;
    for (size_t row = 1; row < rows.size(); ++row) {
      width = std::max(width, one_line(rows[row][column]).size());
    }
    if (width == 0) continue;
    width = std::max(width, rows.front()[column].size());
    for (size_t row = 0; row < rows.size(); ++row) {
      lines[row] += fmt::format("  {:<{}}", one_line(rows[row][column]), width);
    }
  }
  std::string table;
  for (const std::string& line : lines) {
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

}  // namespace opgauge
