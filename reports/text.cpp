#include "reports/text.h"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>
#include <utf8.h>

namespace opgauge {
namespace {

bool is_printable(char32_t letter) {
  if (letter < 0x20) return letter == '\n' || letter == '\t';
  return letter < 0x7f || (letter > 0x9f && letter != 0xfffe && letter != 0xffff);
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr char32_t kReplacement = 0xfffd;
  std::string valid;
  valid.reserve(text.size());
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));

  std::string shown;
  shown.reserve(valid.size());
  for (auto place = valid.begin(); place != valid.end();) {
    const char32_t letter = utf8::unchecked::next(place);
    utf8::unchecked::append(is_printable(letter) ? letter : kReplacement,
                            std::back_inserter(shown));
  }
  return shown;
}

std::string one_line(std::string_view text, size_t longest) {
  std::string line = printable(text);
  std::ranges::replace_if(
      line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  auto end = line.begin();
  for (size_t kept = 0; kept < longest && end != line.end(); ++kept) utf8::unchecked::next(end);
  if (end != line.end()) line.replace(end, line.end(), "...");
  return line;
}

std::string format_error(std::optional<double> error) {
  if (!error) return "-";
  if (*error >= 1000 && *error < 1e6) return fmt::format("{:.0f}", *error);
  return fmt::format("{:.3g}", *error);
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace opgauge
