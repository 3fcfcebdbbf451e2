#include "harness/verdict/oracle.h"

#include <cmath>

#include "cases/half.h"
#include "reference/evaluate.h"
#include "reference/op.h"

namespace opgauge {

using reference::Estimates;
using reference::Scalar;

NodeOracle::NodeOracle(const Graph& graph, const Node& node, std::vector<Tensor> values)
    : graph_(graph), node_(node), values_(std::move(values)) {}

const Estimates& NodeOracle::reference(const Tolerance& tolerance) {
  auto& kept = references_[tolerance.float16_arithmetic ? 1 : 0];
  if (!kept) kept = evaluate(graph_, node_, values_, Scalar::Float, tolerance.precision());
  return *kept;
}

const Estimates& NodeOracle::arbiter(const Tolerance& tolerance) {
  auto& kept = arbiters_[tolerance.float16_arithmetic ? 1 : 0];
  if (!kept) kept = evaluate(graph_, node_, values_, Scalar::Double, tolerance.precision());
  return *kept;
}

const Estimates* NodeOracle::flushed(const Tolerance& tolerance) {
  const auto [entry, is_new] =
      flushed_.try_emplace({tolerance.float16_arithmetic, tolerance.flushes_float32_subnormals,
                            tolerance.flushes_float16_subnormals});
  auto& kept = entry->second;
  if (is_new) {
    std::vector<Tensor> values = values_;
    bool changed = false;
    for (const ValueId id : node_.inputs()) {
      Tensor& input = values[static_cast<size_t>(id)];
      if ((input.dtype() == DType::Float32 && tolerance.flushes_float32_subnormals) ||
          (input.dtype() == DType::Float16 && tolerance.flushes_float16_subnormals)) {
        input = flush_subnormals(input);
        changed = changed || input != values_[static_cast<size_t>(id)];
      }
    }
    if (changed) kept = evaluate(graph_, node_, values, Scalar::Float, tolerance.precision());
  }
  return kept ? &*kept : nullptr;
}

std::vector<std::pair<std::string, double>> NodeOracle::inputs_at(const Shape& index) const {
  std::vector<std::pair<std::string, double>> inputs;
  const bool pointwise = reference::find_op(node_.op).pointwise;
  const Shape& output_shape = graph_[node_.outputs[0]].type.shape;
  for (const ValueId id : node_.inputs()) {
    const Tensor& input = values_[static_cast<size_t>(id)];
    const Shape& shape = input.shape();
    // Softmax, norms and scans have one input element that is the output element's own.
    const bool aligned = shape == output_shape && inputs.empty();
    if ((!pointwise && !aligned) || shape.size() > index.size()) continue;
    int64_t flat = 0;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      flat = flat * shape[dim] + index[index.size() - shape.size() + dim] % shape[dim];
    }
    inputs.emplace_back(graph_[id].name, input.number_at(flat));
  }
  return inputs;
}

Tensor flush_subnormals(const Tensor& tensor) {
  const float smallest_normal = tensor.dtype() == DType::Float16 ? kSmallestNormalHalf : 0x1p-126F;
  const Tensor widened = tensor.to(DType::Float32);
  Tensor flushed(DType::Float32, tensor.shape());
  std::ranges::transform(
      widened.elements<float>(), flushed.elements<float>().begin(), [&](float value) {
        return std::abs(value) < smallest_normal ? std::copysign(0.0F, value) : value;
      });
  return flushed.to(tensor.dtype());
}

}  // namespace opgauge
