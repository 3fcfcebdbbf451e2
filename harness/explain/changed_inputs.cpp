// Hypotheses in which the op was right, but on inputs that were coarser or misread.
#include <algorithm>
#include <array>
#include <cmath>

#include "cases/half.h"
#include "cases/number_line.h"
#include "harness/explain/trials.h"
#include "reference/op.h"

namespace opgauge {
namespace {

/// Leaves integers alone.
TensorChange of_floats(const std::function<double(double, DType)>& change) {
  return [=](const Tensor& tensor) {
    const DType dtype = tensor.dtype();
    if (!is_floating(dtype)) return tensor;
    return changed_elements(tensor, dtype,
                            [&](double x) { return std::isfinite(x) ? change(x, dtype) : x; });
  };
}

void try_coarser_inputs(Trials& trials, size_t deviating) {
  const auto flushed = [](double x, DType dtype) {
    return std::abs(x) < smallest_normal(dtype) ? 0 : x;
  };
  const auto clamped = [](double x, DType) {
    return std::clamp<double>(x, -kLargestHalf, kLargestHalf);
  };
  const auto through_float32 = [](const Tensor& tensor) {
    return tensor.to(DType::Float32).to(tensor.dtype());
  };
  trials.with_inputs(Cause::FlushedSubnormals, "with subnormals flushed to zero",
                     of_floats(flushed));
  trials.with_inputs(Cause::Saturation, "clamped to the float16 range", of_floats(clamped));
  if (trials.with_inputs(Cause::Float16Arithmetic, "rounded to float16",
                         of_floats([](double x, DType) { return rounded_to_half(x); })) ||
      trials.with_inputs(Cause::Truncation, "passed through float32", through_float32)) {
    return;
  }
  // Among so many cuts, one tips a single element across a step of the op.
  constexpr size_t kFewestForACut = 3;
  for (int bits = 23; bits >= 4 && deviating >= kFewestForACut; --bits) {
    if (trials.with_inputs(Cause::Truncation, fmt::format("cut to {} significant bits", bits),
                           of_floats([=](double x, DType) { return cut_to_bits(x, bits); }))) {
      return;
    }
  }
}

void try_misread_inputs(Trials& trials) {
  trials.with_inputs(Cause::WrongDType, "read as the bits of floats", [](const Tensor& tensor) {
    return tensor.dtype() == DType::Int32 ? with_same_bits(tensor, DType::Float32) : tensor;
  });
}

/// Whether each deviating element is what one step of an input turns the result into.
bool jumps_to_deviations(const Evidence& evidence, ValueId id, int direction, bool by_magnitude) {
  std::vector<Tensor> values = evidence.computation.values;
  Tensor& input = values[static_cast<size_t>(id)];
  input = of_floats([=](double x, DType dtype) {
    return next_value(x, by_magnitude && x < 0 ? -direction : direction, dtype);
  })(input);
  const auto prediction = evidence.predict(*evidence.computation.node, std::move(values));
  return prediction && std::ranges::all_of(evidence.deviating, [&](int64_t flat) {
           constexpr double kLeastJump = 256;
           const double actual = evidence.actual.number_at(flat);
           const double jump = std::abs(actual - evidence.exact.value.number_at(flat));
           return std::isfinite(jump) && jump > std::abs(actual) / kLeastJump &&
                  std::abs(actual - prediction->value.number_at(flat)) <= jump / kLeastJump;
         });
}

void try_boundaries(const Evidence& evidence, Causes& causes) {
  constexpr std::array kWays = {"up", "down", "away from zero", "toward zero"};
  const Node& node = *evidence.computation.node;
  if (!reference::find_op(node.op).pointwise) return;
  for (const ValueId id : node.inputs()) {
    for (size_t way = 0; way < kWays.size(); ++way) {
      if (!jumps_to_deviations(evidence, id, way % 2 == 0 ? 1 : -1, way >= 2)) continue;
      causes.push_back({Cause::Boundary,
                        fmt::format("a threshold or tie falls the other way: moving {} one step {} "
                                    "reproduces all {} values that deviate",
                                    evidence.computation.graph[id].name, kWays[way],
                                    evidence.deviating.size())});
      return;
    }
  }
}

}  // namespace

void try_changed_inputs(const Evidence& evidence, Causes& causes) {
  Trials trials(evidence, causes);
  try_coarser_inputs(trials, evidence.deviating.size());
  try_misread_inputs(trials);
  if (causes.empty()) try_boundaries(evidence, causes);
}

}  // namespace opgauge
