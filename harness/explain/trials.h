// Tries hypotheses in which the delegate computed something else, and rightly. The reference
// computes that too.
#pragma once

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "harness/explain/evidence.h"

namespace opgauge {

using TensorChange = std::function<Tensor(const Tensor&)>;

/// Collects the hypotheses that hold, at most two for a cause.
class Trials {
 public:
  Trials(const Evidence& evidence, Causes& causes)
      : evidence_(evidence), node_(*evidence.computation.node), causes_(causes) {}

  bool with_node(Cause cause, const std::string& words, const Node& other) {
    return is_wanted(cause) && check(cause, words, evidence_.predict(other, values()));
  }

  /// Tries the change on all inputs at once, and then on each.
  bool with_inputs(Cause cause, std::string_view how, const TensorChange& change) {
    const std::vector<ValueId> inputs = node_.inputs();
    if (with_inputs(cause, fmt::format("the inputs {}", how), inputs, change)) return true;
    return inputs.size() > 1 && std::ranges::any_of(inputs, [&](ValueId id) {
             return with_inputs(cause, fmt::format("{} {}", name_of(id), how), {id}, change);
           });
  }

  bool with_inputs(Cause cause, const std::string& words, const std::vector<ValueId>& ids,
                   const TensorChange& change, double least_share = 1) {
    std::vector<Tensor> changed = values();
    for (const ValueId id : ids)
      changed[static_cast<size_t>(id)] = change(values()[static_cast<size_t>(id)]);
    if (changed == values() || !is_wanted(cause)) return false;
    std::optional<reference::Estimate> prediction = evidence_.predict(node_, std::move(changed));
    if (check(cause, words, prediction, least_share)) return true;
    if (!prediction) return false;
    const bool has_floats = is_floating(evidence_.actual.dtype());
    if (cause != (has_floats ? Cause::Float16Arithmetic : Cause::Truncation)) return false;
    Tensor& value = prediction->value;
    value = value.to(has_floats ? DType::Float16 : DType::Float32).to(value.dtype());
    // A value within its bound of a tie may round either way.
    return check(cause, words + ", and the result too,", prediction, 0.95);
  }

  bool check(Cause cause, const std::string& words,
             const std::optional<reference::Estimate>& prediction, double least_share = 1) {
    const auto fit = prediction ? evidence_.reproduced_by(*prediction, least_share) : std::nullopt;
    if (fit) causes_.push_back({cause, fmt::format("{} reproduces {}", words, *fit)});
    return fit.has_value();
  }

  const std::string& name_of(ValueId id) const { return evidence_.computation.graph[id].name; }

 private:
  const std::vector<Tensor>& values() const { return evidence_.computation.values; }

  bool is_wanted(Cause cause) const {
    return std::ranges::count(causes_, cause, &Finding<Cause>::kind) < 2;
  }

  const Evidence& evidence_;
  const Node& node_;
  Causes& causes_;
};

}  // namespace opgauge
