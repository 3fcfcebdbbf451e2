#include "cases/case_writer.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "cases/files.h"
#include "cases/inline_data.h"
#include "cases/json_text.h"
#include "cases/safetensors.h"

namespace opgauge {
namespace {

using JsonPieces = std::vector<std::string>;

template <class Items, class Format>
JsonPieces format_each(const Items& items, Format format) {
  JsonPieces pieces;
  std::ranges::transform(items, std::back_inserter(pieces), format);
  return pieces;
}

/// One piece a line between `brackets`, which stand at `depth`.
std::string json_lines(std::string_view brackets, const JsonPieces& pieces, size_t depth) {
  if (pieces.empty()) return std::string(brackets);
  const std::string margin = '\n' + std::string(2 * depth, ' ');
  return fmt::format("{0}{1}  {2}{1}{3}", brackets[0], margin,
                     fmt::join(pieces, ',' + margin + "  "), brackets[1]);
}

std::string shapes_of(const TensorSource& source) {
  JsonPieces shapes = {describe(source.type.shape)};
  for (const Shape& later : source.later_shapes) shapes.push_back(describe(later));
  return json_list(shapes);
}

std::string fill_text(const Fill& fill) {
  if (fill.parameters.empty()) return json_string(fill.kind.empty() ? "default" : fill.kind);
  return json_object({json_member(fill.kind, json_list(format_each(fill.parameters, json_real)))});
}

size_t first_input_of(const Argument& argument) {
  const std::vector<ValueId> read = Node{{}, {argument}}.inputs();
  return read.empty() ? std::numeric_limits<size_t>::max() : static_cast<size_t>(read.front());
}

/// The reader numbers a single op's inputs as they are written, so its tensors go in their order.
Node with_tensors_in_order(Node node) {
  std::ranges::stable_sort(node.arguments, {}, first_input_of);
  return node;
}

bool can_be_written_as_one_op(const Graph& graph) {
  if (!graph.is_single_op()) return false;
  const std::vector<ValueId> read = with_tensors_in_order(graph.nodes[0]).inputs();
  for (size_t i = 0; i < read.size(); ++i) {
    if (read[i] != static_cast<ValueId>(i)) return false;
  }
  return read.size() == graph.input_count && std::ranges::none_of(graph.outputs, [&](ValueId id) {
           return graph[id].layout.has_value();
         });
}

class CaseFormatter {
 public:
  /// The tensors are inline if `tensor_file` is empty.
  CaseFormatter(const CaseToWrite& content, std::string tensor_file)
      : content_(content),
        graph_(content.graph),
        tensor_file_(std::move(tensor_file)),
        single_op_(can_be_written_as_one_op(content.graph)) {}

  std::string file() const {
    JsonPieces top = {json_member("format", "1")};
    if (!content_.description.empty()) {
      top.push_back(json_member("description", json_string(content_.description)));
    }
    if (single_op_) top.push_back(json_member("op", json_string(graph_.nodes[0].op)));
    top.push_back(json_member("dtype", (*this)(content_.dtype)));
    top.push_back(json_member("layout", json_string(name_of(content_.layout))));
    if (!content_.tags.empty()) {
      top.push_back(json_member("tags", json_list(format_each(content_.tags, json_string))));
    }
    top.push_back(json_member("cases", json_lines("[]", {entry()}, 1)));
    return json_lines("{}", top, 0) + '\n';
  }

  // Each kind of argument.
  std::string operator()(None /*none*/) const { return "null"; }
  std::string operator()(bool flag) const { return fmt::to_string(flag); }
  std::string operator()(int64_t whole) const { return fmt::to_string(whole); }
  std::string operator()(double real) const { return json_real(real); }
  std::string operator()(const std::string& text) const { return json_string(text); }
  std::string operator()(DType dtype) const { return json_string(name_of(dtype)); }
  std::string operator()(ValueId id) const {
    return single_op_ ? tensor(id) : json_string('$' + graph_[id].name);
  }
  std::string operator()(std::optional<ValueId> id) const { return id ? (*this)(*id) : "null"; }
  template <class T>
  std::string operator()(const std::vector<T>& list) const {
    return json_list(format_each(list, std::cref(*this)));
  }

 private:
  std::string entry() const {
    std::string name = content_.name.empty() ? "case" : content_.name;
    std::ranges::replace_if(name, is_control, ' ');
    JsonPieces members = {json_member("name", json_string(name))};
    if (single_op_) {
      const JsonPieces args = arguments(with_tensors_in_order(graph_.nodes[0]));
      members.push_back(json_member("args", json_lines("{}", args, 3)));
    } else {
      const JsonPieces nodes =
          format_each(graph_.nodes, [this](const Node& each) { return node(each); });
      members.push_back(json_member("inputs", json_lines("{}", inputs(), 3)));
      members.push_back(json_member("nodes", json_lines("[]", nodes, 3)));
      members.push_back(json_member("outputs", (*this)(graph_.outputs)));
    }
    return json_lines("{}", members, 2);
  }

  JsonPieces inputs() const {
    JsonPieces members;
    for (size_t i = 0; i < graph_.input_count; ++i) {
      members.push_back(json_member(graph_.values[i].name, tensor(static_cast<ValueId>(i))));
    }
    return members;
  }

  JsonPieces arguments(const Node& written) const {
    return format_each(written.arguments, [this](const Argument& argument) {
      return json_member(argument.name, std::visit(*this, argument.value));
    });
  }

  std::string node(const Node& written) const {
    const JsonPieces outputs = format_each(written.outputs, [this](ValueId id) {
      const Value& value = graph_[id];
      if (!value.layout) return json_string(value.name);
      return json_object({json_member("name", json_string(value.name)),
                          json_member("layout", json_string(name_of(*value.layout)))});
    });
    return json_object({json_member("op", json_string(written.op)),
                        json_member("args", json_object(arguments(written))),
                        json_member("outputs", json_list(outputs))});
  }

  std::string tensor(ValueId id) const {
    const Value& value = graph_[id];
    const Tensor& data = content_.inputs[static_cast<size_t>(id)];
    const TensorSource* const resized = resized_source(id);
    JsonPieces members = {resized ? json_member("shapes", shapes_of(*resized))
                                  : json_member("shape", describe(data.shape()))};
    if (data.dtype() != content_.dtype)
      members.push_back(json_member("dtype", (*this)(data.dtype())));
    if (value.layout) members.push_back(json_member("layout", json_string(name_of(*value.layout))));
    if (value.constant) members.push_back(json_member("constant", "true"));
    if (resized) {
      members.push_back(json_member("fill", fill_text(std::get<Fill>(resized->data))));
    } else if (tensor_file_.empty()) {
      members.push_back(json_member("data", format_inline_data(data)));
    } else {
      members.push_back(json_member("file", json_string(tensor_file_)));
      members.push_back(json_member("key", json_string(value.name)));
    }
    return json_object(members);
  }

  const TensorSource* resized_source(ValueId id) const {
    if (content_.sources.empty()) return nullptr;
    const TensorSource& source = content_.sources[static_cast<size_t>(id)];
    return source.later_shapes.empty() ? nullptr : &source;
  }

  const CaseToWrite& content_;
  const Graph& graph_;
  std::string tensor_file_;
  bool single_op_;
};

}  // namespace

void write_case_file(const std::filesystem::path& file, const CaseToWrite& content,
                     TensorPlacement placement) {
  std::filesystem::path tensor_file;
  if (placement == TensorPlacement::Safetensors) {
    tensor_file = std::filesystem::path(file).replace_extension(".safetensors");
    std::map<std::string, Tensor> tensors;
    for (size_t i = 0; i < content.inputs.size(); ++i) {
      tensors.emplace(content.graph.values[i].name, content.inputs[i]);
    }
    write_safetensors(tensor_file, tensors);
  }
  replace_file(file, CaseFormatter(content, tensor_file.filename()).file());
}

}  // namespace opgauge
