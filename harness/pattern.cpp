#include "harness/pattern.h"

#include <algorithm>

#include <fnmatch.h>

namespace opgauge {
namespace {

bool is_pattern_syntax(char letter) {
  return letter == '*' || letter == '?' || letter == '[' || letter == '\\';
}

}  // namespace

bool matches(const std::string& pattern, const std::string& text) {
  // Nearly every pair differs within the pattern's literal start, which is far quicker to see.
  const auto [in_pattern, in_text] = std::ranges::mismatch(pattern, text);
  if (in_pattern == pattern.end() && in_text == text.end()) return true;
  const auto literal_end = in_pattern == pattern.end() ? in_pattern : in_pattern + 1;
  return std::any_of(pattern.begin(), literal_end, is_pattern_syntax) &&
         fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, text); });
}

std::string literal_pattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (is_pattern_syntax(letter)) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

}  // namespace opgauge
