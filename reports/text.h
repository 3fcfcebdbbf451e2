// Words and numbers as every writer shows them. Ids and messages come from case files and from
// drivers, so they may hold any bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace opgauge {

/// Valid UTF-8 that can steer no terminal and that XML allows. Line feeds and tabs stay; other
/// control characters and invalid bytes become U+FFFD.
std::string printable(std::string_view text);

/// Printable, on one line, and cut to `longest` characters and an ellipsis.
std::string one_line(std::string_view text, size_t longest = 200);

/// An error in few digits: `0.25`, `13100`, `1.5e+07`, `inf`; `-` for none.
std::string format_error(std::optional<double> error);

/// `1 case`, `2 cases`.
std::string counted(size_t count, std::string_view noun);

}  // namespace opgauge
