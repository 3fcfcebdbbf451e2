// The matrix product as the quantized ops build on it.
#pragma once

#include "reference/ops/sum.h"

namespace opgauge::reference {

/// `[..., K]` times `[K, N]`, or `[B, M, K]` times `[B, K, N]`. Both are widened to one dtype.
Tensor matrix_product(const Tensor& left, const Tensor& right);
Sum product_sum(const Tensor& left, const Tensor& right);

/// The shape of `input`, with `outputs` in place of its last size, which must be `inputs`.
Shape projected_shape(const Shape& input, int64_t inputs, int64_t outputs);

}  // namespace opgauge::reference
