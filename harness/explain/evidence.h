// One output of the delegate, with all that it is held against. Places and causes are sought in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/explain/findings.h"
#include "harness/verdict/oracle.h"

namespace opgauge {

/// In what sense elements deviate. The first that applies to any element is examined.
enum class Degree : uint8_t {
  Wrong,
  /// Right only by a tolerance rule, such as one that lets subnormals be flushed.
  Excused,
  /// Within the bound, but not the reference's bits.
  Rounding
};

/// The computation that gave an output.
struct Computation {
  const Graph& graph;

  /// Null for the outputs of a whole graph.
  const Node* node;

  /// By id; at least the node's inputs, as the delegate had them.
  std::vector<Tensor> values;
  DType case_dtype;
};

struct Evidence {
  Evidence(Computation of, size_t output, Tensor given, Layout in, Oracle& oracle,
           const Tolerance& by_rules);

  /// If `prediction` gives the deviating values within its bound, and that is no accident, says
  /// how many. Where a hypothesis cannot speak for all of them, `least_share` will do.
  std::optional<std::string> reproduced_by(const reference::Estimate& prediction,
                                           double least_share = 1) const;

  /// What the reference gives for this output if the node or its inputs are other ones. Nothing
  /// if that is not valid.
  std::optional<reference::Estimate> predict(const Node& other, std::vector<Tensor> values) const;

  Computation computation;
  size_t position;
  Tensor actual;
  Layout layout;
  reference::Estimate reference;
  reference::Estimate exact;

  Degree degree = Degree::Wrong;

  /// The one by which elements deviate.
  Tolerance tolerance;

  /// Ascending.
  std::vector<int64_t> deviating;

  /// Of the deviating elements, against `tolerance`.
  float worst_ratio = 0;
};

/// `dtype` must be as wide as the tensor's.
Tensor with_same_bits(const Tensor& tensor, DType dtype);

bool same_number(double first, double second);

/// The numbers that `change` makes of the elements, in `dtype`.
template <class Change>
Tensor changed_elements(const Tensor& tensor, DType dtype, Change change) {
  const Tensor numbers = tensor.to(DType::Float64);
  Tensor changed(numbers.type());
  std::ranges::transform(numbers.elements<double>(), changed.elements<double>().begin(), change);
  return changed.to(dtype);
}

/// With `bits` significant bits.
double cut_to_bits(double number, int bits);
double rounded_to_bits(double number, int bits);
double rounded_to_half(double number);

Places find_places(const Evidence& evidence);

/// `texel (x, y, z) lane L`, or `element N` of a buffer.
std::string device_address(const Shape& index, const Shape& shape, Layout layout);

// Each tries one family of hypotheses, and adds those that hold.
void try_other_arithmetic(const Evidence& evidence, Causes& causes);
void try_changed_results(const Evidence& evidence, Causes& causes);
void try_changed_inputs(const Evidence& evidence, Causes& causes);
void try_other_calls(const Evidence& evidence, Causes& causes);
void try_neighbours(const Evidence& evidence, Causes& causes);
void try_constants(const Evidence& evidence, Causes& causes);

}  // namespace opgauge
