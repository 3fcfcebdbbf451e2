// Checks of a case itself, which need no delegate.
#pragma once

#include <string>

#include "cases/case.h"
#include "harness/verdict/expectation.h"

namespace opgauge {

/// Holds the reference against the case's `expected`. Passes if there is none.
Judgement judge_expected(const Case& bound, Expectation& first_run);

/// Says so if `output`, the reference's first, would let a kernel that computes nothing pass.
std::string weak_output_warning(const Case& bound, const Tensor& output);

/// That, or that the case does not test the dtype in its id.
std::string warning_about(const Case& bound, const Tensor& output);

}  // namespace opgauge
