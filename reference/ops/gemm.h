// Eigen's matrix product, for every op that needs one. It is slow to compile, so gemm.cpp alone
// instantiates it: for float, double and uint64_t.
#pragma once

#include <cstdint>

#include "reference/ops/arrays.h"

namespace opgauge::reference {

template <class T>
void multiply_matrices(const Eigen::Ref<const Matrix<T>>& left,
                       const Eigen::Ref<const Matrix<T>>& right, Eigen::Ref<Matrix<T>> product);

/// The matrix that the last two dims of `tensor` form, at a flat position in the others.
template <class T>
Eigen::Map<const Matrix<T>> matrix_at(const Tensor& tensor, int64_t position) {
  const auto size = tensor.shape().end();
  return {tensor.elements<T>().data() + position * size[-2] * size[-1], size[-2], size[-1]};
}

template <class T>
Eigen::Map<Matrix<T>> writable_matrix_at(Tensor& tensor, int64_t position) {
  const auto size = tensor.shape().end();
  return {tensor.elements<T>().data() + position * size[-2] * size[-1], size[-2], size[-1]};
}

}  // namespace opgauge::reference
