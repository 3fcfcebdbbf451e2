#include "harness/measure/input_sweep.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "cases/case_reader.h"
#include "cases/error.h"
#include "reference/bind.h"
#include "reference/op.h"

namespace opgauge {
namespace {

/// A chunk lies within one binade, and fits a texture of 256 texels a side in any packing.
Shape chunk_shape(DType dtype) {
  return dtype == DType::Float16 ? Shape{4, 16, 16} : Shape{16, 256, 256};
}

uint64_t pattern_count(DType dtype) { return uint64_t{1} << (8 * size_of(dtype)); }

Fill patterns_from(uint64_t first) { return {"bit_patterns", {static_cast<double>(first)}}; }

double value_of_pattern(uint64_t pattern, DType dtype) {
  return generate(patterns_from(pattern), {dtype, {}}, 0).number_at(0);
}

/// The case that the chunks are copies of.
Case first_chunk(const SweepRequest& request) {
  const reference::Op& op = reference::find_op(
      request.op.find_first_of(".:") == std::string::npos ? "aten." + request.op : request.op);
  const auto& parameters = op.signature.parameters;
  const auto tensors = std::ranges::count(parameters, reference::Parameter::Kind::Tensor,
                                          &reference::Parameter::kind);
  require(op.pointwise && tensors == 1, "{} is not a pointwise op of one tensor",
          op.signature.name);
  require(is_floating(request.dtype), "a sweep is over float16 or float32");

  nlohmann::json args = {{parameters[0].name, {{"shape", chunk_shape(request.dtype)}}}};
  for (const std::string& argument : request.arguments) {
    const size_t equals = argument.find('=');
    require(equals != std::string::npos, "--arg takes NAME=VALUE, not \"{}\"", argument);
    const std::string text = argument.substr(equals + 1);
    args[argument.substr(0, equals)] =
        nlohmann::json::accept(text) ? nlohmann::json::parse(text) : nlohmann::json(text);
  }
  const nlohmann::json written = {{"name", "c"},
                                  {"op", op.signature.name},
                                  {"tags", "constant-output"},
                                  {"dtype", name_of(request.dtype)},
                                  {"layout", name_of(request.layout)},
                                  {"args", args}};
  Case chunk = parse_cases(nlohmann::json{{"cases", {written}}}.dump(), "--arg").front();
  reference::bind(chunk.graph, request.dtype, [](ValueId) { return Tensor(); });
  return chunk;
}

void include(RangeError& range, const RangeError& other) {
  range.low = std::fmin(range.low, other.low);
  range.high = std::fmax(range.high, other.high);
  if (other.error_ratio > range.error_ratio) range.worst_input = other.worst_input;
  range.error_ratio = std::max(range.error_ratio, other.error_ratio);
  range.max_ulp = std::max(range.max_ulp, other.max_ulp);
}

RangeError range_of(const Result& chunk, DType dtype) {
  const uint64_t first = std::stoull(chunk.id, nullptr, 16);
  const double start = value_of_pattern(first, dtype);
  const double end = value_of_pattern(first + element_count(chunk_shape(dtype)) - 1, dtype);
  return {std::fmin(start, end), std::fmax(start, end),
          value_of_pattern(first + chunk.worst_element, dtype), *chunk.error_ratio, *chunk.max_ulp};
}

}  // namespace

Suite sweep_suite(const SweepRequest& request) {
  Case chunk = first_chunk(request);
  Suite suite;
  for (uint64_t first = 0; first < pattern_count(request.dtype);
       first += chunk.inputs[0].type.count()) {
    chunk.name = fmt::format("{:08x}/{}", first, name_of(request.dtype));
    chunk.inputs[0].data = patterns_from(first);
    suite.cases.push_back(chunk);
  }
  return suite;
}

Result join_sweep(const SweepRequest& request, const std::vector<Result>& chunks) {
  // A chunk with no verdict leaves the sweep without one, so that comes first.
  Result joined = std::ranges::max(chunks, {}, [](const Result& chunk) {
    return std::tuple(fails_the_run(chunk.status), !chunk.error_ratio, chunk.error_ratio);
  });
  Details details = joined.details ? *joined.details : Details();
  joined.id =
      fmt::format("sweep/{}/{}/{}", joined.op, name_of(request.dtype), name_of(request.layout));
  joined.seconds = 0;

  // In the order of the numbers: the negative ones have the later bit patterns, largest last.
  std::vector<RangeError> negative;
  for (const Result& chunk : chunks) {
    joined.seconds += chunk.seconds;
    if (!chunk.error_ratio) continue;
    joined.max_ulp = std::max(joined.max_ulp, chunk.max_ulp);
    const bool is_negative = std::stoull(chunk.id, nullptr, 16) >= pattern_count(request.dtype) / 2;
    (is_negative ? negative : details.ranges).push_back(range_of(chunk, request.dtype));
  }
  details.ranges.insert(details.ranges.begin(), negative.rbegin(), negative.rend());
  joined.details = std::make_shared<const Details>(std::move(details));
  return joined;
}

std::vector<RangeError> coarsened(const std::vector<RangeError>& ranges, size_t count) {
  const size_t joined = (ranges.size() + count - 1) / count;
  std::vector<RangeError> coarse;
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (i % joined == 0) coarse.push_back(ranges[i]);
    include(coarse.back(), ranges[i]);
  }
  return coarse;
}

}  // namespace opgauge
