#include "harness/verdict/case_review.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace opgauge {
namespace {

/// Smaller outputs are alike by chance too often.
constexpr int64_t kFewestWeakNumbers = 8;
constexpr int64_t kFewestWeakTruths = 24;

template <class Test>
bool all_elements(const Tensor& tensor, Test test) {
  for (int64_t i = 0; i < tensor.count(); ++i) {
    if (!test(tensor.number_at(i))) return false;
  }
  return true;
}

std::string_view weakness(const Tensor& output) {
  const bool is_bool = output.dtype() == DType::Bool;
  if (output.count() < (is_bool ? kFewestWeakTruths : kFewestWeakNumbers)) return "";
  if (all_elements(output, [](double x) { return x == 0; })) return is_bool ? "false" : "zeros";
  if (is_bool && all_elements(output, [](double x) { return x == 1; })) return "true";
  if (all_elements(output, [](double x) { return !std::isfinite(x); })) return "NaN or infinite";
  return "";
}

}  // namespace

Judgement judge_expected(const Case& bound, Expectation& first_run) {
  if (bound.expected.empty()) return {};
  std::vector<Tensor> expected;
  for (size_t i = 0; i < bound.expected.size(); ++i) {
    // Inline data has the case's dtype unless it names one, and people seldom name `bool` or
    // `int64`.
    const Tensor written = load(bound.expected[i]);
    const Tensor as_output = written.to(bound.graph[bound.graph.outputs[i]].type.dtype);
    const bool is_inline = std::holds_alternative<Tensor>(bound.expected[i].data);
    const bool took_case_dtype = is_inline && written.dtype() == bound.dtype;
    expected.push_back(took_case_dtype && as_output.to(bound.dtype) == written ? as_output
                                                                               : written);
  }
  Judgement judgement = first_run.judge_third_party(expected);
  if (judgement.failed()) {
    judgement.details.likely_cause = "`expected` disagrees with the reference";
    judgement.message = fmt::format("{}: `expected` disagrees with the reference: {}",
                                    bound.origin.locate("/expected"), judgement.message);
  }
  return judgement;
}

std::string warning_about(const Case& bound, const Tensor& output) {
  const auto is_from_file = [](const TensorSource& source) {
    return std::holds_alternative<StoredTensor>(source.data) && source.type.dtype == DType::Float32;
  };
  const auto has_case_dtype = [&](const Value& value) { return value.type.dtype == bound.dtype; };
  if (std::ranges::any_of(bound.inputs, is_from_file) &&
      std::ranges::none_of(bound.graph.values, has_case_dtype)) {
    return fmt::format(
        R"(no tensor is {}: one from a file keeps its dtype unless it has "dtype": "case")",
        name_of(bound.dtype));
  }
  return weak_output_warning(bound, output);
}

std::string weak_output_warning(const Case& bound, const Tensor& output) {
  const std::string op = bound.op();
  const bool is_creation = bound.inputs.empty() || op.find("_like.") != std::string::npos;
  if (is_creation || std::ranges::count(bound.tags, "constant-output") > 0) return "";
  const std::string_view all = weakness(output);
  return all.empty() ? "" : fmt::format("the expected output is all {}, which says little", all);
}

}  // namespace opgauge
