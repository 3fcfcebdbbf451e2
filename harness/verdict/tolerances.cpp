#include "harness/verdict/tolerances.h"

#include <algorithm>
#include <set>

#include "cases/error.h"
#include "harness/pattern.h"
#include "reference/op.h"

namespace opgauge {
namespace {

constexpr double kLargestScale = 1e9;

/// Reads each name under `key` with `parse`, and gives what that rejects a place.
template <class Parse>
auto read_names(const JsonValue& entry, std::string_view key, Parse parse) {
  std::vector<decltype(parse(std::string()))> parsed;
  for (const std::string& name : read_texts(entry, key)) {
    parsed.push_back(entry[key].blame([&] { return parse(name); }));
  }
  return parsed;
}

std::string checked_op_pattern(const std::string& pattern) {
  const bool matches_an_op =
      matches(pattern, "graph") || std::ranges::any_of(reference::all_ops(), [&](const auto& op) {
        return matches(pattern, op.signature.name);
      });
  return matches_an_op ? pattern : reference::find_op(pattern).signature.name;
}

std::optional<bool> read_property(const JsonValue& entry, std::string_view key) {
  const std::optional<JsonValue> found = entry.find(key);
  return found ? std::optional(found->flag()) : std::nullopt;
}

std::optional<double> read_scale(const JsonValue& entry) {
  const std::optional<JsonValue> found = entry.find("scale");
  if (!found) return std::nullopt;
  const double scale = found->number();
  if (!(scale > 0 && scale <= kLargestScale))
    found->reject("scale must be above 0 and at most 1e9");
  return scale;
}

ToleranceRule read_rule(const JsonValue& entry) {
  entry.allow_keys({"name", "reason", "arch", "delegate", "driver", "op", "dtype", "layout",
                    "scale", "float16_arithmetic", "flushes_float32_subnormals",
                    "flushes_float16_subnormals", "saturates_float16"});
  const Origin origin = entry.origin();
  const std::optional<JsonValue> name = entry.find("name");
  return {.name = name ? name->text() : origin.file->filename().string() + '#' + origin.pointer,
          .reason = read_reason(entry),
          .origin = origin,
          .scope = read_scope(entry),
          .ops = read_names(entry, "op", checked_op_pattern),
          .dtypes = read_names(entry, "dtype", parse_dtype),
          .layouts = read_names(entry, "layout", parse_layout),
          .scale = read_scale(entry),
          .float16_arithmetic = read_property(entry, "float16_arithmetic"),
          .flushes_float32_subnormals = read_property(entry, "flushes_float32_subnormals"),
          .flushes_float16_subnormals = read_property(entry, "flushes_float16_subnormals"),
          .saturates_float16 = read_property(entry, "saturates_float16")};
}

auto specificity(const ToleranceRule& rule) {
  const bool has_op_pattern = std::ranges::any_of(
      rule.ops, [](const std::string& op) { return literal_pattern(op) != op; });
  return std::array{!rule.ops.empty(),
                    !has_op_pattern,
                    !rule.dtypes.empty(),
                    !rule.layouts.empty(),
                    !rule.scope.drivers.empty(),
                    !rule.scope.delegates.empty(),
                    !rule.scope.architectures.empty()};
}

void apply_rule(const ToleranceRule& rule, Tolerance& tolerance) {
  tolerance.rule = rule.name;
  if (rule.scale) tolerance.scale = static_cast<float>(*rule.scale);
  const auto set = [](bool& property, std::optional<bool> value) {
    property = value.value_or(property);
  };
  set(tolerance.float16_arithmetic, rule.float16_arithmetic);
  set(tolerance.flushes_float32_subnormals, rule.flushes_float32_subnormals);
  set(tolerance.flushes_float16_subnormals, rule.flushes_float16_subnormals);
  set(tolerance.saturates_float16, rule.saturates_float16);
}

}  // namespace

bool ToleranceRule::covers(const std::string& op, DType dtype, Layout layout) const {
  return (dtypes.empty() || std::ranges::count(dtypes, dtype) > 0) &&
         (layouts.empty() || std::ranges::count(layouts, layout) > 0) &&
         (ops.empty() || matches_any(ops, op));
}

std::vector<ToleranceRule> read_tolerance_rules(const Paths& paths) {
  std::vector<ToleranceRule> rules;
  std::set<std::string> names;
  for (const JsonValue& entry : read_entries(paths, "rules")) {
    ToleranceRule& rule = rules.emplace_back(read_rule(entry));
    // A team's file may reuse a bundled name, and a result must still name one rule.
    if (!names.insert(rule.name).second) {
      rule.name = rule.origin.file->string() + '#' + rule.origin.pointer;
    }
  }
  std::ranges::stable_sort(rules, {}, specificity);
  return rules;
}

Tolerances::Tolerances(const std::vector<ToleranceRule>& rules, const Platform& platform) {
  std::ranges::copy_if(rules, std::back_inserter(rules_),
                       [&](const ToleranceRule& rule) { return rule.scope.covers(platform); });
}

const Tolerance& Tolerances::of(const std::string& op, DType dtype, Layout layout) {
  const auto [entry, is_new] = resolved_.try_emplace({op, dtype, layout});
  if (is_new) {
    for (const ToleranceRule& rule : rules_) {
      if (rule.covers(op, dtype, layout)) apply_rule(rule, entry->second);
    }
  }
  return entry->second;
}

}  // namespace opgauge
