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
Ops advanced_index_ops();
Ops creation_ops();

// Sums of many terms, and what is built from them.
Ops product_ops();
Ops convolution_ops();
Ops pooling_ops();
Ops reduction_ops();
Ops norm_ops();
Ops softmax_ops();
Ops attention_ops();
Ops rotary_ops();
Ops upsample_ops();
Ops grid_sampler_ops();
Ops quantization_ops();
Ops quantized_weight_ops();

}  // namespace opgauge::reference
