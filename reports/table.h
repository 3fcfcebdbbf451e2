// Aligned columns of text, for the console.
#pragma once

#include <string>
#include <vector>

namespace opgauge {

using TableRow = std::vector<std::string>;

/// One indented line a row. A column that is empty in all rows below the first is left out.
std::string format_table(const std::vector<TableRow>& rows);

}  // namespace opgauge
