// Hypotheses in which the delegate ran the op with other arguments, or another op.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/explain/trials.h"
#include "reference/op.h"

namespace opgauge {
namespace {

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

}  // namespace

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

}  // namespace opgauge
