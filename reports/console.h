// What a run prints.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <string>

#include "reports/report.h"

namespace opgauge {

/// Prints at once. A console that is gone is no reason to lose a run, so errors are ignored.
void show(std::FILE* stream, std::string_view text);

/// A bar on a terminal; elsewhere a plain line now and then.
class Progress {
 public:
  Progress(std::FILE* stream, size_t total);

  void advance(const Result& result);

  /// Clears the bar.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  std::FILE* stream_;
  size_t total_;
  bool on_terminal_;
  size_t done_ = 0;
  size_t failed_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
};

/// The delegate, device, driver, architecture and seed, on one line.
std::string describe(const Environment& environment);

/// A result in full: its message, worst elements, nodes, rule and replay command.
std::string describe(const Result& result, const Report& report);

/// The end of a run: the failures, the first of each sort in full, then the counts.
std::string summarize(const Report& report);

}  // namespace opgauge
