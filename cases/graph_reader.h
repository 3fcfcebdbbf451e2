// Reads the computation of one case, written as a single op or as a graph, with its inputs.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "cases/case.h"
#include "cases/json_file.h"
#include "cases/tensor_reader.h"

namespace opgauge {

/// Fills in the `graph` and `inputs` of a case whose dtype is set.
class GraphReader {
 public:
  GraphReader(Case& target, TensorReader& tensors) : case_(target), tensors_(tensors) {}

  void read_single_op(const JsonValue& op, const std::optional<JsonValue>& args);

  /// From the case's `inputs`, `nodes` and `outputs`.
  void read_graph(const JsonValue& written);

 private:
  void add_node(const JsonValue& op, const std::optional<JsonValue>& args);
  ArgumentValue read_argument(const std::string& name, const JsonValue& written);
  ArgumentValue read_list(const std::string& name, const JsonValue& written);
  ValueId read_operand(const std::string& name, const JsonValue& written);
  ValueId add_input(const std::string& name, const JsonValue& tensor);
  ValueId add_node_output(const JsonValue& written);
  void add_graph_output(const JsonValue& name);
  ValueId add_value(Value value, const JsonValue& written);
  ValueId find_value(const JsonValue& name) const;

  Case& case_;
  TensorReader& tensors_;
  std::unordered_map<std::string, ValueId> ids_;
};

}  // namespace opgauge
