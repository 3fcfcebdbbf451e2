#include "reference/evaluate.h"

#include "reference/op.h"

namespace opgauge::reference {

Estimates evaluate(const Graph& graph, const Node& node, std::span<const Tensor> values,
                   Scalar scalar, const Precision& precision) {
  const DataSource data = [&](ValueId id) {
    const Tensor& tensor = values[static_cast<size_t>(id)];
    const bool widen = scalar == Scalar::Double && is_floating(tensor.dtype());
    return tensor.to(widen ? DType::Float64 : graph[id].type.dtype);
  };
  const Op& op = find_op(node.op);
  const Call call(graph, node, data, precision);
  // Binding could not check the values that other nodes compute.
  op.shape_rule(call);
  return scalar == Scalar::Float ? op.in_float(call) : op.in_double(call);
}

}  // namespace opgauge::reference
