// The error for anything that the user can mend: a bad file, argument or option. It ends the
// program with status 2.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace opgauge {

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws an InputError with a formatted cause.
template <class... Args>
[[noreturn]] void reject(fmt::format_string<Args...> cause, Args&&... args) {
  throw InputError(fmt::format(cause, std::forward<Args>(args)...));
}

/// Rejects unless `condition` holds. The arguments are evaluated either way, so keep them cheap.
template <class... Args>
void require(bool condition, fmt::format_string<Args...> cause, Args&&... args) {
  if (!condition) reject(cause, std::forward<Args>(args)...);
}

/// `unknown KIND "name"; did you mean "nearest"?`, with the nearest of `valid` by edit distance.
/// If none is near and they are few, it lists them all.
std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& valid);

}  // namespace opgauge
