// The operator families, one to a file. reference/op.cpp joins them into one table.
#pragma once

#include "reference/op.h"

namespace opgauge::reference {

// Elementwise, and moving elements about.

// Sums of many terms, and what is built from them.

}  // namespace opgauge::reference
