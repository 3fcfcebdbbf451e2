#include "cases/error.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace opgauge {
namespace {

constexpr size_t kLongestNameShown = 100;
constexpr size_t kMostChoicesListed = 20;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (same_letter(letter, to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& valid) {
  name = name.substr(0, kLongestNameShown);
  if (valid.empty()) return fmt::format("unknown {} \"{}\"", kind, name);
  // A name that holds the whole of what was typed beats one that merely has few other letters.
  const auto nearest = std::ranges::min(valid, {}, [name](const std::string& candidate) {
    return std::pair(candidate.find(name) == std::string::npos, edit_distance(name, candidate));
  });
  const bool is_near = nearest.find(name) != std::string::npos ||
                       2 * edit_distance(name, nearest) <= name.size() + 1;
  if (!is_near && valid.size() > 1 && valid.size() <= kMostChoicesListed) {
    return fmt::format("unknown {} \"{}\"; the choices are \"{:.100}\"", kind, name,
                       fmt::join(valid, "\", \""));
  }
  return fmt::format("unknown {} \"{}\"; did you mean \"{}\"?", kind, name, nearest);
}

}  // namespace opgauge
