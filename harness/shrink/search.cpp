#include "harness/shrink/search.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include <fmt/core.h>

#include "cases/error.h"
#include "harness/binding.h"
#include "harness/case_cost.h"
#include "harness/edits/case_edits.h"
#include "harness/known_failures.h"
#include "reference/op.h"

namespace opgauge {
namespace {

/// Which of these a wrong element counts as changes with the data, not with the fault.
std::string broad_cause(const std::string& cause) {
  if (cause == "zero in place of a number" || cause == "off by one") return "wrong values";
  return cause.starts_with("errors ") ? "lost precision" : cause;
}

/// What is left of a message without its sizes and addresses.
std::string words_of(std::string message) {
  std::erase_if(message, [](unsigned char letter) { return std::isalpha(letter) == 0; });
  return message;
}

/// Short numbers are simpler, and zero and one the simplest.
double weight_of_number(double number) {
  if (number == 0 || number == 1) return 1;
  return static_cast<double>(fmt::formatted_size("{}", static_cast<float>(number))) + 1;
}

struct ArgumentWeight {
  double operator()(None /*none*/) const { return 0; }
  double operator()(bool flag) const { return flag ? 1 : 0; }
  double operator()(int64_t whole) const { return std::log1p(std::abs(whole + 0.25)); }
  double operator()(double real) const { return weight_of_number(real); }
  template <class T>
  double operator()(const std::vector<T>& list) const {
    double weight = 0;
    for (const T& item : list) weight += 1 + (*this)(item);
    return weight;
  }
  template <class T>
  double operator()(const T& /*other*/) const {
    return 1;
  }
};

double weight_of_settings(const Graph& graph) {
  double weight = 0;
  for (const Value& value : graph.values) {
    weight += static_cast<double>(value.type.rank() + (value.layout ? 1 : 0) + value.constant);
  }
  for (const Node& node : graph.nodes) {
    const auto& parameters = reference::find_op(node.op).signature.parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const ArgumentValue& value = node.arguments[i].value;
      if (value != parameters[i].default_value) weight += 1 + std::visit(ArgumentWeight(), value);
    }
  }
  return weight;
}

double weight_of_data(const Case& bound) {
  double weight = 0;
  for (const TensorSource& source : bound.inputs) {
    const auto* data = std::get_if<Tensor>(&source.data);
    for (int64_t i = 0; data != nullptr && i < data->count(); ++i) {
      weight += weight_of_number(data->number_at(i));
    }
  }
  return weight;
}

/// Runs count before nodes, those before elements, and those before the rest.
std::array<double, 4> weight_of_structure(const Case& bound, uint64_t seed) {
  int64_t elements = element_total(bound.graph);
  for (size_t run = 1; run < bound.run_count(); ++run) {
    elements += element_total(graph_of_run(bound, seed, run));
  }
  return {static_cast<double>(bound.run_count()), static_cast<double>(bound.graph.nodes.size()),
          static_cast<double>(elements), weight_of_settings(bound.graph)};
}

bool is_simpler(const Case& candidate, const Case& best, uint64_t seed) {
  const auto ours = weight_of_structure(candidate, seed);
  const auto theirs = weight_of_structure(best, seed);
  return ours == theirs ? weight_of_data(candidate) < weight_of_data(best) : ours < theirs;
}

}  // namespace

bool has_empty_value(const Graph& graph) {
  return std::ranges::any_of(graph.values,
                             [](const Value& value) { return value.type.count() == 0; });
}

bool fails_the_same_way(const Result& first, const Result& second) {
  const std::optional<FailureKind> kind = failure_kind_of(first);
  if (!kind || kind != failure_kind_of(second)) return false;
  if (kind != FailureKind::WrongResult) return words_of(first.message) == words_of(second.message);
  return broad_cause(first.details->likely_cause) == broad_cause(second.details->likely_cause);
}

Search::Search(const Bench& bench, FailingCase start, Deadline deadline,
               std::function<void()> before_trial)
    : bench_(bench), deadline_(deadline), before_trial_(std::move(before_trial)) {
  accepted_.push_back(std::move(start));
}

bool Search::offer(Case candidate) {
  if (is_out_of_time() || !try_to_bind(candidate, seed()) ||
      has_empty_value(candidate.graph) > has_empty_value(best().graph) ||
      !is_simpler(candidate, best(), seed())) {
    return false;
  }
  ++trials_;
  before_trial_();
  try {
    Result result = bench_.judge(candidate);
    if (!fails_the_same_way(accepted_.front().result, result)) return false;
    accepted_.push_back({std::move(candidate), std::move(result)});
    return true;
  } catch (const InputError&) {
    // Only its values show that it is invalid, such as an index that a node computes.
    return false;
  }
}

}  // namespace opgauge
