// Every value of a dtype through a unary op.
#pragma once

#include <string>
#include <vector>

#include "harness/runner/run_suite.h"

namespace opgauge {

struct SweepRequest {
  std::string op;
  DType dtype = DType::Float16;
  Layout layout = Layout::Buffer;

  /// `NAME=VALUE`, for the op's other arguments.
  std::vector<std::string> arguments;
};

/// One case for each run of consecutive bit patterns. Rejects an op that is not unary.
Suite sweep_suite(const SweepRequest& request);

/// Joins the results of that suite into one, with the worst error of each range of inputs.
Result join_sweep(const SweepRequest& request, const std::vector<Result>& chunks);

/// Joins neighbouring ranges until there are at most `count`.
std::vector<RangeError> coarsened(const std::vector<RangeError>& ranges, size_t count);

}  // namespace opgauge
