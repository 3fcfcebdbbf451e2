// Hypotheses in which a result or an input was taken from a neighbouring index.
#include "harness/edits/case_edits.h"
#include "harness/explain/trials.h"

namespace opgauge {
namespace {

/// What lies past an edge is unknown, so a shift cannot speak for the elements there.
constexpr double kLeastShareOfAShift = 0.6;

/// Each element from `steps` further along `dim`, or from the dim's start.
Tensor shifted(const Tensor& tensor, size_t dim, std::optional<int64_t> steps) {
  Shape origin(tensor.shape().size());
  if (steps) {
    origin[dim] = (*steps % tensor.shape()[dim] + tensor.shape()[dim]) % tensor.shape()[dim];
    return window(tensor, origin, tensor.shape());
  }
  Shape first = tensor.shape();
  first[dim] = 1;
  return window(window(tensor, origin, first), origin, tensor.shape());
}

/// Calls `trial` with each shift of a tensor of this shape, and its words, until it returns true.
bool any_shift(const Shape& shape, std::initializer_list<std::optional<int64_t>> all_steps,
               const std::function<bool(const std::string&, const TensorChange&)>& trial) {
  for (const std::optional<int64_t> steps : all_steps) {
    for (size_t dim = shape.size(); dim-- > 0;) {
      if (shape[dim] <= std::abs(steps.value_or(1))) continue;
      const std::string index = steps ? fmt::format("{:+}", *steps) : "0";
      if (trial(fmt::format("at index {} along dim {}", index, dim),
                [=](const Tensor& tensor) { return shifted(tensor, dim, steps); })) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void try_neighbours(const Evidence& evidence, Causes& causes) {
  Trials trials(evidence, causes);
  const Shape& shape = evidence.actual.shape();
  const auto try_result = [&](const std::string& words, const TensorChange& shift) {
    const reference::Estimate& right = evidence.reference;
    return trials.check(Cause::NeighbouringIndex, "taking the result " + words,
                        {{shift(right.value.reshaped(shape)),
                          right.bound ? shift(right.bound.reshaped(shape)) : Tensor()}},
                        kLeastShareOfAShift);
  };
  if (any_shift(shape, {-1, 1, std::nullopt, -2, 2, -3, 3, -4, 4}, try_result)) return;
  for (const ValueId id : evidence.computation.node->inputs()) {
    const TensorType& type = evidence.computation.graph[id].type;
    const auto try_input = [&](const std::string& words, const TensorChange& shift) {
      return trials.with_inputs(Cause::NeighbouringIndex,
                                fmt::format("reading {} {}", trials.name_of(id), words), {id},
                                shift, kLeastShareOfAShift);
    };
    if (type.count() > 0 && any_shift(type.shape, {-1, 1, std::nullopt}, try_input)) return;
  }
}

}  // namespace opgauge
