#include "harness/fuzz/corpus.h"

#include <algorithm>
#include <cmath>

#include "cases/error.h"
#include "harness/case_cost.h"
#include "harness/edits/case_edits.h"
#include "harness/edits/sizes.h"
#include "harness/runner/script.h"
#include "harness/verdict/case_review.h"

namespace opgauge {
namespace {

// Many small cases find more than a few large ones.
constexpr int64_t kMostElementsDrawn = 40'000;
constexpr int64_t kLargestCostDrawn = 20'000'000;
constexpr size_t kMostNodesDrawn = 12;
constexpr int kAttemptsAtACase = 32;

bool is_small(const Case& bound) {
  return element_total(bound.graph) <= kMostElementsDrawn &&
         bound.graph.nodes.size() <= kMostNodesDrawn;
}

/// A change that leaves the case invalid or large is undone.
void apply_mutation(Mutation mutation, Case& drawn, const Relatives& relatives, Dice& dice) {
  Case changed = drawn;
  try {
    mutation(changed, relatives, dice);
  } catch (const InputError&) {
    return;
  }
  if (!rebind(changed.graph, changed.dtype) && is_small(changed)) drawn = std::move(changed);
}

/// Indices were drawn for the shapes that the case had at first.
void fit_indices(Case& drawn, uint64_t seed, Dice& dice) {
  const std::vector<TensorSource> generated = drawn.inputs;
  for (size_t input = 0; input < drawn.inputs.size(); ++input) {
    if (!is_floating(generated[input].type.dtype))
      drawn.inputs[input].data = drawn.input(input, seed);
  }
  refit_indices(drawn, [&](size_t input, int64_t limit) {
    const TensorType& type = generated[input].type;
    return generate({"permutation", {static_cast<double>(limit)}}, {DType::Int64, type.shape},
                    dice.word())
        .to(type.dtype);
  });
}

bool is_finite(const Tensor& tensor) {
  const Tensor numbers = tensor.to(DType::Float64);
  return std::ranges::all_of(numbers.elements<double>(), [](double x) { return std::isfinite(x); });
}

/// A result that is not finite has left the op's domain, unless the written case meant it to.
bool is_sane(const Case& drawn, uint64_t seed) {
  const bool is_special = std::ranges::count(drawn.tags, "special") > 0;
  Script script(drawn, {.seed = seed});
  for (size_t run = 0; run < script.size(); ++run) {
    const std::vector<Tensor> outputs = script[run].stored_reference_outputs();
    if (!is_special && !std::ranges::all_of(outputs, is_finite)) return false;
    if (!weak_output_warning(drawn, outputs[0]).empty()) return false;
  }
  return true;
}

Case mutated(const Relatives& relatives, Dice& dice) {
  Case drawn = *dice.pick(relatives);
  drawn.expected.clear();
  drawn.layouts.assign(kLayouts.begin(), kLayouts.end());
  for (TensorSource& source : drawn.inputs) source.later_shapes.clear();
  for (int64_t left = dice.between(1, 10); left > 0; --left) {
    apply_mutation(pick_mutation(dice), drawn, relatives, dice);
  }
  apply_mutation(mutate_size, drawn, relatives, dice);
  return drawn;
}

}  // namespace

Corpus::Corpus(Suite suite) : suite_(std::move(suite)) {
  for (const Case& each : suite_.cases) {
    if (!each.generation && is_small(each)) by_op_[each.op()].push_back(&each);
  }
  for (const auto& [op, relatives] : by_op_) ops_.push_back(op);
  require(!ops_.empty(),
          "no selected case is small enough to draw others from: {} elements, {} nodes",
          kMostElementsDrawn, kMostNodesDrawn);
}

std::optional<Case> Corpus::draw(const std::string& op, uint64_t seed, uint64_t number) const {
  const std::string name = fmt::format("fuzz/{}/{}", op, number);
  Dice dice(stream_of(name, seed));
  for (int attempt = 0; attempt < kAttemptsAtACase; ++attempt) {
    Case drawn = mutated(by_op_.at(op), dice);
    drawn.name = fmt::format("{}/{}", name, name_of(drawn.dtype));
    try {
      fit_indices(drawn, seed, dice);
      if (dice.one_in(8)) add_resize(drawn, dice);
      if (try_to_bind(drawn, seed) && estimated_cost(drawn) <= kLargestCostDrawn &&
          is_sane(drawn, seed)) {
        return drawn;
      }
    } catch (const InputError&) {
      // Only the values show that it is invalid.
    }
  }
  return std::nullopt;
}

}  // namespace opgauge
