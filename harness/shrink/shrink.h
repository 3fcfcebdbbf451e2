// Reduces a failing case to a smallest one that fails the same way, and writes it for a bug report.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/shrink/search.h"

namespace opgauge {

inline constexpr double kDefaultShrinkSeconds = 60;

struct Shrunk {
  /// As read back from the file, and as that failed in a new process.
  FailingCase smallest;
  size_t trials = 0;
  bool ran_out_of_time = false;

  /// Unless it did, `smallest` holds the whole case and the result that it first had.
  bool failed_again = false;
};

/// Rejects a delegate that has results only for the cases as they are.
void require_computing_delegate(const RunConfig& config);

/// Tries the case in its first layout, in child processes. If it fails there, `file` receives the
/// smallest case; if not, the result says what it did instead, and nothing is written.
Shrunk shrink_to_file(const Case& bound, const RunConfig& config,
                      const std::vector<ToleranceRule>& rules, const std::filesystem::path& file,
                      double seconds = kDefaultShrinkSeconds);

/// The op or the number of nodes, and the inputs' types.
std::string describe_size(const Case& bound);

}  // namespace opgauge
