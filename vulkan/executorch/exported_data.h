// A case's tensors as ExecuTorch's exporter would hand them to the back end.
#pragma once

#include <span>
#include <string_view>

#include "cases/graph.h"

namespace opgauge::executorch {

/// The exporter stores int64 as int32.
constexpr DType exported_dtype(DType dtype) { return dtype == DType::Int64 ? DType::Int32 : dtype; }

/// The tensor in its exported dtype. Throws Unsupported if that would change a value.
Tensor narrowed(const Tensor& tensor);

/// The data of a node's weight, which is one of `inputs`. For the quantized ops the exporter pads
/// and reorders it, and derives `weight_sums` from the weights.
Tensor exported_weight(const Graph& graph, const Node& node, std::string_view argument,
                       std::span<const Tensor> inputs);

}  // namespace opgauge::executorch
