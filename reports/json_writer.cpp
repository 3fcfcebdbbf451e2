// Writes report.json. Results are appended as text, since a tree for each would cost more than
// running the case.
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "cases/json_text.h"
#include "reports/formats.h"

namespace opgauge {
namespace {

/// Appends one JSON object to a text, member by member, until `close`.
class ObjectWriter {
 public:
  explicit ObjectWriter(std::string& out) : out_(out) { out_ += '{'; }
  void close() { out_ += '}'; }

  /// Starts a member, and gives the text to append its value to.
  std::string& key(std::string_view name) {
    out_ += out_.back() == '{' ? "\"" : ",\"";
    return out_.append(name).append("\":");
  }

  void text(std::string_view name, const std::string& value) { key(name) += json_string(value); }

  void optional_text(std::string_view name, const std::string& value) {
    if (!value.empty()) text(name, value);
  }

  /// For opgauge's own names, which need no escaping.
  void word(std::string_view name, std::string_view value) {
    key(name).append(1, '"').append(value).append(1, '"');
  }

  void number(std::string_view name, double value) {
    fmt::format_to(std::back_inserter(key(name)), "{}", value);
  }

  /// A NaN counts as infinite.
  void error(std::string_view name, double value) {
    number(name, std::fmin(value, kInfiniteError));
  }

  /// An element, whose infinities and NaN are strings, as in a case file.
  void element(std::string_view name, double value) { key(name) += json_real(value); }

  void integers(std::string_view name, const std::vector<int64_t>& values) {
    fmt::format_to(std::back_inserter(key(name)), "[{}]", fmt::join(values, ","));
  }

  template <class Item>
  void list(std::string_view name, const std::vector<Item>& items,
            void (*append)(std::string&, const Item&)) {
    if (items.empty()) return;
    key(name) += '[';
    for (const Item& item : items) {
      append(out_, item);
      out_ += ',';
    }
    out_.back() = ']';
  }

 private:
  std::string& out_;
};

void append_input(std::string& out, const std::pair<std::string, double>& input) {
  ObjectWriter object(out);
  object.text("name", input.first);
  object.element("value", input.second);
  object.close();
}

void append_element(std::string& out, const WrongElement& element) {
  ObjectWriter object(out);
  object.integers("index", element.index);
  object.list("inputs", element.inputs, append_input);
  object.text("actual", element.actual);
  object.text("reference", element.reference);
  object.text("float64", element.float64);
  object.error("error_ulp", element.error_ulp);
  object.error("allowed_ulp", element.allowed_ulp);
  object.close();
}

/// Two digits keep the maps small. Rounding never turns a wrong cell into a right one.
void append_cell(std::string& out, const float& ratio) {
  const double shown = ratio > 1 && ratio < 1.1F ? 1.1 : std::fmin(ratio, kInfiniteError);
  fmt::format_to(std::back_inserter(out), "{:.2g}", shown);
}

void append_output(std::string& out, const WrongOutput& output) {
  ObjectWriter object(out);
  object.number("position", output.position);
  object.word("dtype", name_of(output.type.dtype));
  object.integers("shape", output.type.shape);
  object.number("wrong_count", output.wrong_count);
  object.list("worst", output.worst, append_element);
  object.integers("histogram", output.histogram);
  ObjectWriter map(object.key("map"));
  map.number("rows", output.map.rows);
  map.number("columns", output.map.columns);
  map.list("cells", output.map.cells, append_cell);
  map.close();
  object.close();
}

void append_node(std::string& out, const NodeError& node) {
  ObjectWriter object(out);
  object.text("name", node.name);
  object.text("op", node.op);
  object.error("error_ratio", node.error_ratio);
  object.error("delegate_drift", node.delegate_drift);
  object.error("reference_drift", node.reference_drift);
  object.close();
}

void append_range(std::string& out, const RangeError& range) {
  ObjectWriter object(out);
  object.element("low", range.low);
  object.element("high", range.high);
  object.element("worst_input", range.worst_input);
  object.error("error_ratio", range.error_ratio);
  object.error("max_ulp", range.max_ulp);
  object.close();
}

void append_details(std::string& out, const Details& details) {
  ObjectWriter object(out);
  object.optional_text("likely_cause", details.likely_cause);
  object.optional_text("replay", details.replay);
  if (details.output) append_output(object.key("output"), *details.output);
  object.list("nodes", details.nodes, append_node);
  object.list("ranges", details.ranges, append_range);
  if (!details.tokens.empty()) object.integers("tokens", details.tokens);
  object.close();
}

double to_microseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

void append_result(std::string& out, const Result& result) {
  ObjectWriter object(out);
  object.text("id", result.id);
  object.text("op", result.op);
  object.word("dtype", name_of(result.dtype));
  object.word("layout", name_of(result.layout));
  object.word("status", name_of(result.status));
  object.optional_text("message", result.message);
  if (result.error_ratio) object.error("error_ratio", *result.error_ratio);
  if (result.max_ulp) object.error("max_ulp", *result.max_ulp);
  if (result.bound_used > 0) object.error("bound_used", result.bound_used);
  if (result.worst_element > 0) object.number("worst_element", result.worst_element);
  object.optional_text("rule", result.rule);
  object.optional_text("warning", result.warning);
  object.number("seconds", to_microseconds(result.seconds));
  if (result.details) append_details(object.key("details"), *result.details);
  object.close();
}

void append_environment(std::string& out, const Environment& environment) {
  ObjectWriter object(out);
  object.text("arch", environment.arch);
  object.text("delegate", environment.delegate);
  object.text("device", environment.device);
  object.text("driver", environment.driver);
  object.text("compiler", environment.compiler);
  object.key("seed") += std::to_string(environment.seed);
  object.text("version", environment.version);
  object.close();
}

}  // namespace

std::string serialize(const Result& result) {
  std::string line;
  line.reserve(256);
  append_result(line, result);
  return line;
}

std::string format_json(const Report& report) {
  std::string out;
  out.reserve(report.results.size() * 256);
  ObjectWriter object(out);
  object.number("format", kReportFormat);
  append_environment(object.key("environment"), report.environment);
  ObjectWriter shard(object.key("shard"));
  shard.number("index", report.shard.index);
  shard.number("count", report.shard.count);
  shard.text("selection", report.shard.selection);
  shard.close();
  std::vector<std::string> counters;
  for (const auto& [name, count] : report.counters)
    counters.push_back(json_member(name, std::to_string(count)));
  object.key("counters") += json_object(counters);
  std::vector<std::string> rules;
  for (const auto& [name, reason] : report.rules)
    rules.push_back(json_member(name, json_string(reason)));
  object.key("rules") += json_object(rules);
  object.key("partial") += fmt::to_string(report.partial);
  object.number("seconds", to_microseconds(report.seconds));
  object.key("results") += '[';
  for (const Result& result : report.results) {
    out += &result == report.results.data() ? "\n" : ",\n";
    append_result(out, result);
  }
  out += "\n]}\n";
  return out;
}

}  // namespace opgauge
