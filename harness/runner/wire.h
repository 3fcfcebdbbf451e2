// Graphs and tensors as bytes, between two processes of one program. Neither end checks the other.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "cases/graph.h"

namespace opgauge {

/// One function for each type serves both directions, so the two cannot disagree.
class Wire {
 public:
  template <class... T>
  static std::string pack(T... values) {
    Wire wire;
    wire.pass(values...);
    return std::move(wire.bytes_);
  }

  explicit Wire(std::string packed) : bytes_(std::move(packed)), read_(0) {}

  /// The next of the values that were packed.
  template <class T>
  T take() {
    T value{};
    pass(value);
    return value;
  }

 private:
  Wire() = default;

  void pass_bytes(void* data, size_t size) {
    if (size == 0) return;
    if (read_) {
      std::memcpy(data, bytes_.data() + std::exchange(*read_, *read_ + size), size);
    } else {
      bytes_.append(static_cast<const char*>(data), size);
    }
  }

  template <class... T>
  void pass(T&... values) {
    (pass_one(values), ...);
  }

  /// What is plain bytes, and lists and strings of anything.
  template <class T>
  void pass_one(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      pass_bytes(&value, sizeof value);
    } else {
      size_t size = value.size();
      pass(size);
      value.resize(size);
      for (auto& item : value) pass(item);
    }
  }

  template <class... T>
  void pass_one(std::variant<T...>& value) {
    size_t index = value.index();
    pass(index);
    size_t each = 0;
    if (read_) ((each++ == index ? void(value.template emplace<T>()) : void()), ...);
    std::visit([this](auto& held) { this->pass(held); }, value);
  }

  void pass_one(Tensor& tensor) {
    bool exists = static_cast<bool>(tensor);
    TensorType type = tensor.type();
    pass(exists, type);
    if (!exists) return;
    if (read_) tensor = Tensor(type);
    pass_bytes(tensor.bytes().data(), tensor.bytes().size());
  }

  void pass_one(TensorType& type) { pass(type.dtype, type.shape); }
  void pass_one(Value& value) { pass(value.name, value.type, value.layout, value.constant); }
  void pass_one(Argument& argument) { pass(argument.name, argument.value); }
  void pass_one(Node& node) { pass(node.op, node.arguments, node.outputs); }
  void pass_one(Graph& graph) { pass(graph.values, graph.input_count, graph.nodes, graph.outputs); }

  std::string bytes_;

  /// How many bytes have been read; nothing while packing.
  std::optional<size_t> read_;
};

}  // namespace opgauge
