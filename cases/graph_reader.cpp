#include "cases/graph_reader.h"

#include <algorithm>

namespace opgauge {
namespace {

bool is_operand(const JsonValue& written) {
  return written.kind() == JsonKind::Object ||
         (written.kind() == JsonKind::Text && written.spelling().starts_with('$'));
}

std::string without_dollar(const std::string& name) {
  return name.substr(name.starts_with('$') ? 1 : 0);
}

std::optional<Layout> own_layout(const JsonValue& tensor) {
  const std::optional<JsonValue> layout = tensor.find("layout");
  return layout ? std::optional(read_layout(*layout)) : std::nullopt;
}

template <class Number>
std::vector<Number> read_numbers(const std::vector<JsonValue>& items,
                                 Number (JsonValue::*read)() const) {
  std::vector<Number> numbers;
  numbers.reserve(items.size());
  for (const JsonValue& item : items) numbers.push_back((item.*read)());
  return numbers;
}

}  // namespace

void GraphReader::read_single_op(const JsonValue& op, const std::optional<JsonValue>& args) {
  add_node(op, args);
}

void GraphReader::read_graph(const JsonValue& written) {
  case_.written_as_graph = true;
  if (const auto inputs = written.find("inputs")) {
    for (const auto& [name, tensor] : inputs->members()) add_input(without_dollar(name), tensor);
  }
  for (const JsonValue& node : written["nodes"].items()) {
    node.allow_keys({"op", "args", "outputs", "description"});
    add_node(node["op"], node.find("args"));
    for (const JsonValue& output : node["outputs"].one_or_more()) {
      case_.graph.nodes.back().outputs.push_back(add_node_output(output));
    }
  }
  for (const JsonValue& name : written["outputs"].one_or_more()) add_graph_output(name);
  if (case_.graph.outputs.empty()) written["outputs"].reject("a graph needs at least one output");
  const std::optional<JsonValue> fused = written.find("fused");
  case_.fused = fused && fused->flag();
  if (case_.fused && case_.graph.outputs != case_.graph.nodes.back().outputs) {
    written["outputs"].reject("the outputs of a fused graph are those of its last node");
  }
}

void GraphReader::add_node(const JsonValue& op, const std::optional<JsonValue>& args) {
  Node& node = case_.graph.nodes.emplace_back(Node{op.text()});
  if (!args) return;
  const auto members = args->members();
  node.arguments.reserve(members.size());
  for (const auto& [name, value] : members)
    node.arguments.push_back({name, read_argument(name, value)});
}

ArgumentValue GraphReader::read_argument(const std::string& name, const JsonValue& written) {
  if (is_operand(written)) return read_operand(name, written);
  if (written.is_integer()) return written.integer();
  if (written.is_number()) return written.number();
  if (written.kind() == JsonKind::List) return read_list(name, written);
  if (written.kind() == JsonKind::Flag) return written.flag();
  if (written.kind() == JsonKind::Null) return None();
  return written.text();
}

ArgumentValue GraphReader::read_list(const std::string& name, const JsonValue& written) {
  const std::vector<JsonValue> items = written.items();
  if (std::ranges::all_of(items, &JsonValue::is_integer))
    return read_numbers(items, &JsonValue::integer);
  if (items.front().kind() != JsonKind::Null && !is_operand(items.front())) {
    return read_numbers(items, &JsonValue::number);
  }
  ValueList values(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    if (items[i].kind() == JsonKind::Null) continue;
    if (!is_operand(items[i])) items[i].reject("a list of tensors holds only tensors and null");
    values[i] = read_operand(fmt::format("{}.{}", name, i), items[i]);
  }
  return values;
}

ValueId GraphReader::read_operand(const std::string& name, const JsonValue& written) {
  if (written.kind() == JsonKind::Text) return find_value(written);
  if (case_.written_as_graph) {
    written.reject(R"(in a graph, put a tensor under "inputs" and refer to it as "$name")");
  }
  return add_input(name, written);
}

ValueId GraphReader::add_input(const std::string& name, const JsonValue& tensor) {
  TensorSource source = tensors_.read(tensor, case_.dtype);
  const std::optional<JsonValue> constant = tensor.find("constant");
  Value value{name, source.type, own_layout(tensor), constant && constant->flag()};
  if (!source.later_shapes.empty()) {
    if (value.constant) tensor["shapes"].reject("a constant tensor has one shape");
    const size_t shapes_before = case_.run_count() - 1;
    if (shapes_before > 0 && shapes_before != source.later_shapes.size() + 1) {
      tensor["shapes"].reject(
          fmt::format("this tensor lists {} shapes, but an earlier one lists {}",
                      source.later_shapes.size() + 1, shapes_before));
    }
  }
  case_.inputs.push_back(std::move(source));
  ++case_.graph.input_count;
  return add_value(std::move(value), tensor);
}

ValueId GraphReader::add_node_output(const JsonValue& written) {
  if (written.kind() != JsonKind::Object)
    return add_value({without_dollar(written.text())}, written);
  written.allow_keys({"name", "layout"});
  return add_value({without_dollar(written["name"].text()), {}, own_layout(written)}, written);
}

void GraphReader::add_graph_output(const JsonValue& name) {
  Graph& graph = case_.graph;
  const ValueId id = find_value(name);
  if (graph.is_input(id)) name.reject("an output must be computed by a node, and this is an input");
  if (std::ranges::count(graph.outputs, id) > 0) name.reject("this output is listed twice");
  graph.outputs.push_back(id);
}

ValueId GraphReader::add_value(Value value, const JsonValue& written) {
  if (value.name.empty()) written.reject("a value needs a name");
  const auto [entry, is_new] = ids_.try_emplace(value.name);
  if (!is_new) written.reject(fmt::format(R"(the name "{:.100}" is repeated)", value.name));
  return entry->second = case_.graph.add(std::move(value));
}

ValueId GraphReader::find_value(const JsonValue& name) const {
  const std::string bare = without_dollar(name.text());
  if (const auto found = ids_.find(bare); found != ids_.end()) return found->second;
  std::vector<std::string> known;
  std::ranges::transform(case_.graph.values, std::back_inserter(known), &Value::name);
  name.reject(unknown_name("value", bare, known));
}

}  // namespace opgauge
