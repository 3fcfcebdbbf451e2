#include "reference/ops/gemm.h"

#include <type_traits>

namespace opgauge::reference {

template <class T>
void multiply_matrices(const Eigen::Ref<const Matrix<T>>& left,
                       const Eigen::Ref<const Matrix<T>>& right, Eigen::Ref<Matrix<T>> product) {
  if constexpr (std::is_integral_v<T>) {
    // Integer products are rare and small, and not worth compiling a blocked kernel for.
    product = left.lazyProduct(right);
  } else {
    product.noalias() = left * right;
  }
}

template void multiply_matrices<float>(const Eigen::Ref<const Matrix<float>>&,
                                       const Eigen::Ref<const Matrix<float>>&,
                                       Eigen::Ref<Matrix<float>>);
template void multiply_matrices<double>(const Eigen::Ref<const Matrix<double>>&,
                                        const Eigen::Ref<const Matrix<double>>&,
                                        Eigen::Ref<Matrix<double>>);
template void multiply_matrices<uint64_t>(const Eigen::Ref<const Matrix<uint64_t>>&,
                                          const Eigen::Ref<const Matrix<uint64_t>>&,
                                          Eigen::Ref<Matrix<uint64_t>>);

}  // namespace opgauge::reference
