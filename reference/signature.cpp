#include "reference/signature.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "cases/error.h"

namespace opgauge::reference {
namespace {

using Kind = Parameter::Kind;

/// Splits at the commas that lie outside brackets.
std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts;
  std::string part;
  bool in_brackets = false;
  for (const char letter : text) {
    if (letter == '[' || letter == ']') in_brackets = letter == '[';
    if (letter == ',' && !in_brackets) {
      parts.push_back(std::exchange(part, {}));
    } else if (letter != ' ' || !part.empty()) {
      part += letter;
    }
  }
  if (!part.empty()) parts.push_back(part);
  return parts;
}

ArgumentValue parse_default(const std::string& text) {
  if (text == "None") return None{};
  if (text == "True" || text == "False") return text == "True";
  if (text.front() == '"' || text.front() == '\'') return text.substr(1, text.size() - 2);
  if (text.front() == '[') {
    IntList list;
    for (const std::string& item : split_at_commas(text.substr(1, text.size() - 2))) {
      list.push_back(std::stoll(item));
    }
    return list;
  }
  if (text.find_first_of(".e") != std::string::npos) return std::stod(text);
  return int64_t{std::stoll(text)};
}

Parameter parse_parameter(const std::string& text) {
  static const std::map<std::string, Kind> kinds = {
      {"Tensor", Kind::Tensor},    {"Scalar", Kind::Scalar},    {"int", Kind::Int},
      {"float", Kind::Float},      {"bool", Kind::Bool},        {"str", Kind::String},
      {"ScalarType", Kind::DType}, {"Tensor[]", Kind::Tensors}, {"int[]", Kind::Ints},
      {"float[]", Kind::Floats}};

  const size_t space = text.find(' ');
  const size_t equals = text.find('=');
  const std::string type = text.substr(0, space);
  const size_t bracket = type.find('[');
  const bool is_list = bracket != std::string::npos;

  Parameter parameter{.name = text.substr(space + 1, equals - space - 1), .type_name = type};
  parameter.kind = kinds.at(type.substr(0, type.find_first_of("?[")) + (is_list ? "[]" : ""));
  parameter.takes_none = type.back() == '?';
  parameter.items_take_none = is_list && type[bracket - 1] == '?';
  if (is_list && type[bracket + 1] != ']') parameter.repeat = std::stoul(type.substr(bracket + 1));
  if (equals != std::string::npos) {
    parameter.default_value = coerce(parse_default(text.substr(equals + 1)), parameter, {});
  }
  return parameter;
}

template <class... Types>
bool holds(const ArgumentValue& value) {
  return (std::holds_alternative<Types>(value) || ...);
}

/// Whether `written` is of the parameter's type as it stands.
bool fits(const ArgumentValue& written, const Parameter& parameter) {
  if (holds<None>(written)) return parameter.takes_none;
  switch (parameter.kind) {
    case Kind::Tensor:
      return holds<ValueId>(written);
    case Kind::Scalar:
      return holds<bool, int64_t, double>(written);
    case Kind::Int:
      return holds<int64_t>(written);
    case Kind::Float:
      return holds<double>(written);
    case Kind::Bool:
      return holds<bool>(written);
    case Kind::String:
      return holds<std::string>(written);
    case Kind::DType:
      return holds<DType>(written);
    case Kind::Ints:
      return holds<IntList>(written);
    case Kind::Floats:
      return holds<RealList>(written);
    case Kind::Tensors:
      break;
  }
  const auto* list = std::get_if<ValueList>(&written);
  return list != nullptr && (parameter.items_take_none ||
                             std::ranges::all_of(*list, &std::optional<ValueId>::has_value));
}

std::string_view hint_for_a_tensor(const ArgumentValue& written) {
  if (holds<std::string>(written)) return R"(; a graph refers to a value as "$name")";
  if (!holds<bool, int64_t, double>(written)) return "";
  return R"(; write a rank-0 tensor: {"shape": [], "data": [NUMBER]})";
}

std::string_view describe_kind(const ArgumentValue& written) {
  constexpr std::array<std::string_view, std::variant_size_v<ArgumentValue>> kNames = {
      "null",
      "a bool",
      "an integer",
      "a float",
      "a string",
      "a dtype",
      "a tensor",
      "a list of integers",
      "a list of floats",
      "a list of tensors or nulls"};
  return kNames[written.index()];
}

}  // namespace

Signature parse_signature(std::string_view schema) {
  const size_t open = schema.find('(');
  Signature signature{.name = std::string(schema.substr(0, open)), .schema = std::string(schema)};
  for (const auto& text : split_at_commas(schema.substr(open + 1, schema.size() - open - 2))) {
    signature.parameters.push_back(parse_parameter(text));
  }
  return signature;
}

ArgumentValue coerce(const ArgumentValue& written, const Parameter& parameter, DType case_dtype) {
  if (fits(written, parameter)) return written;
  const Kind kind = parameter.kind;
  if (const auto* whole = std::get_if<int64_t>(&written)) {
    if (kind == Kind::Float) return static_cast<double>(*whole);
    if (kind == Kind::Ints && parameter.repeat > 0) return IntList(parameter.repeat, *whole);
  }
  if (const auto* list = std::get_if<IntList>(&written)) {
    if (kind == Kind::Floats) return RealList(list->begin(), list->end());
    if (kind == Kind::Tensors && list->empty()) return ValueList{};
  }
  if (const auto* text = std::get_if<std::string>(&written); text && kind == Kind::DType) {
    return *text == "case" ? case_dtype : parse_dtype(*text);
  }
  reject("argument \"{}\" must be {}, but is {}{}", parameter.name, parameter.type_name,
         describe_kind(written), kind == Kind::Tensor ? hint_for_a_tensor(written) : "");
}

}  // namespace opgauge::reference
