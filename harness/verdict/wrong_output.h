// What a report says of an output that failed: its worst elements, its map, and a first guess at
// the cause. `explain` goes further.
#pragma once

#include <string>

#include "harness/verdict/judgement.h"

namespace opgauge {

struct FailedOutput {
  const Tensor& actual;
  size_t position;
  const OutputErrors& errors;
  const ErrorSummary& summary;
  Oracle& oracle;
  const Tolerance& tolerance;
};

WrongElement describe_element(const FailedOutput& failure, int64_t flat);
WrongOutput describe_wrong_output(const FailedOutput& failure);

std::string likely_cause(const FailedOutput& failure);

/// One line. `details` holds what the two functions above gave.
std::string failure_message(const FailedOutput& failure, const Details& details);

}  // namespace opgauge
