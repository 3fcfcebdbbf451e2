// The operator families, one to a file. reference/op.cpp joins them into one table.
#pragma once

#include "reference/op.h"

namespace opgauge::reference {

// Elementwise, and moving elements about.
Ops transcendental_ops();
Ops algebraic_ops();
Ops activation_ops();
Ops arithmetic_ops();
Ops division_ops();
Ops comparison_ops();
Ops rearranging_ops();
Ops assembling_ops();
Ops indexing_ops();
Ops creation_ops();

// Sums of many terms, and what is built from them.

}  // namespace opgauge::reference
