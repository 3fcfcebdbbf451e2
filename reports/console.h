// What a run prints.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string>

#include "reports/report.h"

namespace opgauge {

/// A bar on a terminal; elsewhere a plain line now and then.
class Progress {
 public:
  Progress(std::FILE* stream, size_t total);

  void advance(const Result& result);

  /// Clears the bar.
  void finish();
};

/// The delegate, device, driver, architecture and seed, on one line.
std::string describe(const Environment& environment);

/// A result in full: its message, worst elements, nodes, rule and replay command.
std::string describe(const Result& result, const Report& report);

/// The end of a run: the failures, the first of each sort in full, then the counts.
std::string summarize(const Report& report);

}  // namespace opgauge
