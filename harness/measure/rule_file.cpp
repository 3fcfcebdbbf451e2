#include "harness/measure/rule_file.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness/scope_json.h"

namespace opgauge {
namespace {

template <class Enum>
std::vector<std::string> names_of(const std::vector<Enum>& values) {
  std::vector<std::string> names;
  names.reserve(values.size());
  for (const Enum value : values) names.emplace_back(name_of(value));
  return names;
}

std::string line_of(const ToleranceRule& rule) {
  nlohmann::ordered_json json;
  add_texts(json, "op", rule.ops);
  add_texts(json, "dtype", names_of(rule.dtypes));
  add_texts(json, "layout", names_of(rule.layouts));
  const auto add = [&](const char* key, const auto& setting) {
    if (setting) json[key] = *setting;
  };
  add("scale", rule.scale);
  add("float16_arithmetic", rule.float16_arithmetic);
  add("flushes_float32_subnormals", rule.flushes_float32_subnormals);
  add("flushes_float16_subnormals", rule.flushes_float16_subnormals);
  add("saturates_float16", rule.saturates_float16);
  add_scope(json, rule.scope);
  json["reason"] = rule.reason;
  if (rule.name.find("#/rules/") == std::string::npos) json["name"] = rule.name;
  return json.dump();
}

const ToleranceRule* named(const std::vector<ToleranceRule>& rules, const std::string& name) {
  const auto found = std::ranges::find(rules, name, &ToleranceRule::name);
  return found == rules.end() ? nullptr : &*found;
}

}  // namespace

RuleFileChange change_rule_file(const std::filesystem::path& file,
                                const std::vector<ToleranceRule>& superseded,
                                const std::vector<ToleranceRule>& proposed) {
  const auto present =
      std::filesystem::exists(file) ? read_tolerance_rules({file}) : std::vector<ToleranceRule>();
  RuleFileChange change;
  std::vector<std::string> lines;
  for (const ToleranceRule& rule : present) {
    const ToleranceRule* successor = named(proposed, rule.name);
    const bool changes = successor != nullptr ? successor->scale != rule.scale
                                              : named(superseded, rule.name) != nullptr;
    if (changes) change.diff += fmt::format("- {}\n", line_of(rule));
    if (changes && successor != nullptr) change.diff += fmt::format("+ {}\n", line_of(*successor));
    if (!changes || successor != nullptr) lines.push_back(line_of(changes ? *successor : rule));
  }
  for (const ToleranceRule& rule : proposed) {
    if (named(present, rule.name) == nullptr) {
      change.diff += fmt::format("+ {}\n", lines.emplace_back(line_of(rule)));
    }
  }
  const std::string description = description_in(file);
  change.new_content = fmt::format(
      "{{\n  \"format\": 1,\n{}  \"rules\": [\n    {}\n  ]\n}}\n",
      description.empty() ? "" : "  \"description\": " + nlohmann::json(description).dump() + ",\n",
      fmt::join(lines, ",\n    "));
  return change;
}

}  // namespace opgauge
