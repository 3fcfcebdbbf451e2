#include "cases/graph.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace opgauge {
namespace {

template <class T>
const T& argument_as(const Node& node, std::string_view name) {
  if (const T* value = std::get_if<T>(&node.argument(name))) return *value;
  throw std::logic_error(fmt::format("argument {} of {} has another type", name, node.op));
}

}  // namespace

const ArgumentValue& Node::argument(std::string_view name) const {
  const auto found = std::ranges::find(arguments, name, &Argument::name);
  if (found != arguments.end()) return found->value;
  throw std::logic_error(fmt::format("{} has no argument {}", op, name));
}

bool Node::has(std::string_view name) const {
  return !std::holds_alternative<None>(argument(name));
}

bool Node::flag(std::string_view name) const { return argument_as<bool>(*this, name); }

int64_t Node::integer(std::string_view name) const {
  if (const auto* whole = std::get_if<int64_t>(&argument(name))) return *whole;
  return Tensor::of<double>({}, {real(name)}).to(DType::Int64).elements<int64_t>()[0];
}

double Node::real(std::string_view name) const {
  const ArgumentValue& scalar = argument(name);
  if (const auto* whole = std::get_if<int64_t>(&scalar)) return static_cast<double>(*whole);
  if (const auto* truth = std::get_if<bool>(&scalar)) return *truth ? 1 : 0;
  return argument_as<double>(*this, name);
}

const std::string& Node::text(std::string_view name) const {
  return argument_as<std::string>(*this, name);
}

DType Node::dtype(std::string_view name) const { return argument_as<DType>(*this, name); }

const IntList& Node::integers(std::string_view name) const {
  return argument_as<IntList>(*this, name);
}

const RealList& Node::reals(std::string_view name) const {
  return argument_as<RealList>(*this, name);
}

ValueId Node::value(std::string_view name) const { return argument_as<ValueId>(*this, name); }

const ValueList& Node::values(std::string_view name) const {
  return argument_as<ValueList>(*this, name);
}

std::vector<ValueId> Node::inputs() const {
  std::vector<ValueId> read;
  for (const Argument& each : arguments) {
    if (const auto* id = std::get_if<ValueId>(&each.value)) read.push_back(*id);
    if (const auto* list = std::get_if<ValueList>(&each.value)) {
      for (const std::optional<ValueId>& id : *list) {
        if (id) read.push_back(*id);
      }
    }
  }
  return read;
}

ValueId Graph::add(Value value) {
  values.push_back(std::move(value));
  return static_cast<ValueId>(values.size() - 1);
}

}  // namespace opgauge
