// Eigen's views of tensors.
#pragma once

#include <cstdint>

#include <Eigen/Core>

#include "cases/tensor.h"

namespace opgauge::reference {

template <class T>
using Array = Eigen::Array<T, Eigen::Dynamic, 1>;

template <class T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The elements of a tensor whose dtype is `T`'s. The tensor must outlive the view.
template <class T>
Eigen::Map<const Array<T>> array_of(const Tensor& tensor) {
  return {tensor.elements<T>().data(), tensor.count()};
}

template <class T>
Eigen::Map<Array<T>> writable_array(Tensor& tensor) {
  return {tensor.elements<T>().data(), tensor.count()};
}

}  // namespace opgauge::reference
