// Reads what json_writer.cpp wrote. It asks for no more than the documented fields, so that a
// report from another tool can be compared too.
#include <algorithm>
#include <limits>

#include <nlohmann/json.hpp>

#include "cases/error.h"
#include "cases/files.h"
#include "reports/formats.h"
#include "reports/text.h"

namespace opgauge {
namespace {

using Json = nlohmann::json;

const std::string& text_at(const Json& object, const char* key) {
  return object.at(key).get_ref<const std::string&>();
}

double widened_error(const Json& number) {
  const auto error = number.get<double>();
  return error >= kInfiniteError ? std::numeric_limits<double>::infinity() : error;
}

double element_from(const Json& value) {
  if (!value.is_string()) return value.get<double>();
  if (value == "nan") return std::numeric_limits<double>::quiet_NaN();
  require(value == "inf" || value == "-inf", "an element is not a number");
  return (value == "inf" ? 1 : -1) * std::numeric_limits<double>::infinity();
}

/// An absent list is an empty one.
template <class Item>
std::vector<Item> list_at(const Json& object, const char* key, Item (*read)(const Json&)) {
  std::vector<Item> items;
  if (!object.contains(key)) return items;
  for (const Json& item : object[key].get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

std::pair<std::string, double> input_from(const Json& input) {
  return {text_at(input, "name"), element_from(input.at("value"))};
}

WrongElement wrong_element_from(const Json& element) {
  return {.index = element.at("index").get<Shape>(),
          .inputs = list_at(element, "inputs", input_from),
          .actual = text_at(element, "actual"),
          .reference = text_at(element, "reference"),
          .float64 = text_at(element, "float64"),
          .error_ulp = widened_error(element.at("error_ulp")),
          .allowed_ulp = widened_error(element.at("allowed_ulp"))};
}

float cell_from(const Json& cell) { return static_cast<float>(widened_error(cell)); }

WrongOutput output_from(const Json& output) {
  const Json& map = output.at("map");
  WrongOutput read{.position = output.at("position").get<size_t>(),
                   .type = {parse_dtype(text_at(output, "dtype")), output.at("shape").get<Shape>()},
                   .wrong_count = output.at("wrong_count").get<int64_t>(),
                   .worst = list_at(output, "worst", wrong_element_from),
                   .map = {map.at("rows").get<int64_t>(), map.at("columns").get<int64_t>(),
                           list_at(map, "cells", cell_from)},
                   .histogram = output.at("histogram").get<std::vector<int64_t>>()};
  check_shape(read.type.shape);
  return read;
}

NodeError node_from(const Json& node) {
  return {text_at(node, "name"), text_at(node, "op"), widened_error(node.at("error_ratio")),
          widened_error(node.at("delegate_drift")), widened_error(node.at("reference_drift"))};
}

RangeError range_from(const Json& range) {
  return {element_from(range.at("low")), element_from(range.at("high")),
          element_from(range.at("worst_input")), widened_error(range.at("error_ratio")),
          widened_error(range.at("max_ulp"))};
}

Details details_from(const Json& details) {
  Details read{.likely_cause = details.value("likely_cause", ""),
               .replay = details.value("replay", ""),
               .nodes = list_at(details, "nodes", node_from),
               .ranges = list_at(details, "ranges", range_from),
               .tokens = details.value("tokens", std::vector<int64_t>())};
  if (details.contains("output")) read.output = output_from(details["output"]);
  return read;
}

Status parse_status(std::string_view name) {
  for (const Status status : kStatuses) {
    if (name_of(status) == name) return status;
  }
  reject("unknown status \"{}\"", name);
}

Result result_from(const Json& result) {
  Result read{.id = text_at(result, "id"),
              .op = text_at(result, "op"),
              .dtype = parse_dtype(text_at(result, "dtype")),
              .layout = parse_layout(text_at(result, "layout")),
              .status = parse_status(text_at(result, "status")),
              .message = result.value("message", ""),
              .rule = result.value("rule", ""),
              .warning = result.value("warning", ""),
              .seconds = result.value("seconds", 0.0)};
  if (result.contains("error_ratio")) read.error_ratio = widened_error(result["error_ratio"]);
  if (result.contains("max_ulp")) read.max_ulp = widened_error(result["max_ulp"]);
  read.worst_element = result.value("worst_element", int64_t{0});
  if (result.contains("bound_used")) read.bound_used = widened_error(result["bound_used"]);
  if (result.contains("details")) {
    read.details = std::make_shared<const Details>(details_from(result["details"]));
  }
  return read;
}

Environment environment_from(const Json& environment) {
  return {.arch = text_at(environment, "arch"),
          .delegate = text_at(environment, "delegate"),
          .device = text_at(environment, "device"),
          .driver = text_at(environment, "driver"),
          .compiler = text_at(environment, "compiler"),
          .seed = environment.at("seed").get<uint64_t>(),
          .version = environment.value("version", "")};
}

Shard shard_from(const Json& shard) {
  Shard read{shard.at("index").get<int>(), shard.at("count").get<int>(),
             text_at(shard, "selection")};
  require(read.index >= 1 && read.index <= read.count, "there is no shard {}/{}", read.index,
          read.count);
  return read;
}

Report report_from(const Json& report) {
  require(report.at("format") == kReportFormat, "its format is not {}", kReportFormat);
  require(report.contains("results"), "it has no results");
  Report read{.environment = environment_from(report.at("environment")),
              .partial = report.value("partial", false),
              .seconds = report.value("seconds", 0.0),
              .results = list_at(report, "results", result_from)};
  if (report.contains("shard")) read.shard = shard_from(report["shard"]);
  if (report.contains("counters")) report["counters"].get_to(read.counters);
  if (report.contains("rules")) report["rules"].get_to(read.rules);
  sort_results(read.results);
  return read;
}

}  // namespace

Result deserialize_result(std::string_view line) {
  try {
    return result_from(Json::parse(line));
  } catch (const Json::exception& error) {
    reject("not a result: {}", one_line(error.what()));
  }
}

Report read_report(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto file = std::filesystem::is_directory(path, ignored) ? path / "report.json" : path;
  const std::string content = read_file(file);
  try {
    return report_from(Json::parse(std::string_view(content)));
  } catch (const std::exception& error) {
    reject("{}: not a report of opgauge: {}", file.string(), one_line(error.what()));
  }
}

}  // namespace opgauge
