// Hypotheses in which the delegate computed something else, and rightly: with other inputs, with
// other arguments, or another op. The reference computes that too.
#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "cases/half.h"
#include "cases/number_line.h"
#include "harness/explain/evidence.h"
#include "harness/shrink/case_edits.h"
#include "reference/op.h"

namespace opgauge {
namespace {

/// What lies past an edge is unknown, so a shift cannot speak for the elements there.
constexpr double kLeastShareOfAShift = 0.6;

using TensorChange = std::function<Tensor(const Tensor&)>;

/// Collects the hypotheses that hold, at most two for a cause.
class Trials {
 public:
  Trials(const Evidence& evidence, Causes& causes)
      : evidence_(evidence), node_(*evidence.computation.node), causes_(causes) {}

  bool with_node(Cause cause, const std::string& words, const Node& other) {
    return is_wanted(cause) && check(cause, words, evidence_.predict(other, values()));
  }

  /// Tries the change on all inputs at once, and then on each.
  bool with_inputs(Cause cause, std::string_view how, const TensorChange& change) {
    const std::vector<ValueId> inputs = node_.inputs();
    if (with_inputs(cause, fmt::format("the inputs {}", how), inputs, change)) return true;
    return inputs.size() > 1 && std::ranges::any_of(inputs, [&](ValueId id) {
             return with_inputs(cause, fmt::format("{} {}", name_of(id), how), {id}, change);
           });
  }

  bool with_inputs(Cause cause, const std::string& words, const std::vector<ValueId>& ids,
                   const TensorChange& change, double least_share = 1) {
    std::vector<Tensor> changed = values();
    for (const ValueId id : ids)
      changed[static_cast<size_t>(id)] = change(values()[static_cast<size_t>(id)]);
    if (changed == values() || !is_wanted(cause)) return false;
    std::optional<reference::Estimate> prediction = evidence_.predict(node_, std::move(changed));
    if (check(cause, words, prediction, least_share)) return true;
    if (!prediction) return false;
    const bool has_floats = is_floating(evidence_.actual.dtype());
    if (cause != (has_floats ? Cause::Float16Arithmetic : Cause::Truncation)) return false;
    Tensor& value = prediction->value;
    value = value.to(has_floats ? DType::Float16 : DType::Float32).to(value.dtype());
    // A value within its bound of a tie may round either way.
    return check(cause, words + ", and the result too,", prediction, 0.95);
  }

  bool check(Cause cause, const std::string& words,
             const std::optional<reference::Estimate>& prediction, double least_share = 1) {
    const auto fit = prediction ? evidence_.reproduced_by(*prediction, least_share) : std::nullopt;
    if (fit) causes_.push_back({cause, fmt::format("{} reproduces {}", words, *fit)});
    return fit.has_value();
  }

  const std::string& name_of(ValueId id) const { return evidence_.computation.graph[id].name; }

 private:
  const std::vector<Tensor>& values() const { return evidence_.computation.values; }

  bool is_wanted(Cause cause) const {
    return std::ranges::count(causes_, cause, &Finding<Cause>::kind) < 2;
  }

  const Evidence& evidence_;
  const Node& node_;
  Causes& causes_;
};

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

struct ArgumentText {
  std::string operator()(None /*none*/) const { return "None"; }
  std::string operator()(const IntList& list) const { return describe(list); }
  std::string operator()(const std::string& text) const { return '"' + text + '"'; }
  template <class T>
  std::string operator()(const T& value) const {
    if constexpr (std::is_arithmetic_v<T>) return fmt::to_string(value);
    return "changed";
  }
};

/// What a kernel that ignores or misreads the argument might use.
std::vector<ArgumentValue> mistaken_values(const ArgumentValue& value,
                                           const reference::Parameter& parameter) {
  std::vector<ArgumentValue> others;
  if (parameter.default_value) others.push_back(*parameter.default_value);
  if (parameter.takes_none) others.emplace_back(None());
  if (const auto* flag = std::get_if<bool>(&value)) others.emplace_back(!*flag);
  if (const auto* whole = std::get_if<int64_t>(&value);
      whole != nullptr && std::abs(*whole / 2) < (1 << 30)) {
    others.insert(others.end(), {int64_t{0}, int64_t{1}, *whole - 1, *whole + 1, -*whole});
  }
  if (const auto* real = std::get_if<double>(&value)) {
    others.insert(others.end(), {0.0, 1.0, -*real, std::trunc(*real)});
  }
  if (parameter.kind == reference::Parameter::Kind::String) {
    for (const char* mode : {"none", "tanh", "relu", "trunc", "floor"})
      others.emplace_back(std::string(mode));
  }
  if (const auto* list = std::get_if<IntList>(&value); list != nullptr && !list->empty()) {
    others.emplace_back(IntList(list->rbegin(), list->rend()));
    for (const int64_t each : {int64_t{0}, int64_t{1}, list->front(), list->back()}) {
      others.emplace_back(IntList(list->size(), each));
    }
  }
  std::erase(others, value);
  return others;
}

void try_arguments(Trials& trials, const Node& node) {
  const auto& parameters = reference::find_op(node.op).signature.parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    for (const ArgumentValue& value : mistaken_values(node.arguments[i].value, parameters[i])) {
      Node other = node;
      other.arguments[i].value = value;
      const std::string words = fmt::format(
          "{}={}{}", parameters[i].name, std::visit(ArgumentText(), value),
          value == parameters[i].default_value ? ", the default, as if it were ignored," : "");
      if (trials.with_node(Cause::WrongAttribute, words, other)) break;
    }
  }
}

/// The node as a call of another op: tensors go by position, and other arguments by name.
Node as_call_of(const Node& node, const reference::Signature& signature) {
  Node other = {signature.name};
  const std::vector<ValueId> tensors = node.inputs();
  auto tensor = tensors.begin();
  for (const reference::Parameter& parameter : signature.parameters) {
    const auto same = std::ranges::find(node.arguments, parameter.name, &Argument::name);
    if (parameter.kind == reference::Parameter::Kind::Tensor && tensor != tensors.end()) {
      other.arguments.push_back({parameter.name, *tensor++});
    } else if (same != node.arguments.end()) {
      other.arguments.push_back(*same);
    }
  }
  return other;
}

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

void try_changed_inputs(const Evidence& evidence, Causes& causes) {
  Trials trials(evidence, causes);
  try_coarser_inputs(trials, evidence.deviating.size());
  try_misread_inputs(trials);
  if (causes.empty()) try_boundaries(evidence, causes);
}

void try_other_calls(const Evidence& evidence, Causes& causes) {
  Trials trials(evidence, causes);
  const Node& node = *evidence.computation.node;
  try_arguments(trials, node);
  for (const reference::Op& op : reference::all_ops()) {
    const std::string& name = op.signature.name;
    if (name == node.op || !causes.empty() || name.find("_like.") != std::string::npos) continue;
    const Node other = as_call_of(node, op.signature);
    if (!other.inputs().empty()) trials.with_node(Cause::OtherOp, name + " in its place", other);
  }
  Node swapped = node;
  std::vector<ValueId*> tensors;
  for (Argument& argument : swapped.arguments) {
    if (auto* id = std::get_if<ValueId>(&argument.value)) tensors.push_back(id);
  }
  for (size_t i = 1; i < tensors.size(); ++i) {
    std::swap(*tensors[i - 1], *tensors[i]);
    trials.with_node(Cause::SwappedOperands,
                     fmt::format("swapping {} and {}", trials.name_of(*tensors[i]),
                                 trials.name_of(*tensors[i - 1])),
                     swapped);
    std::swap(*tensors[i - 1], *tensors[i]);
  }
}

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
