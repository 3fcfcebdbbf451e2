// Sums, extremes, running sums and softmax along dims.
#include <algorithm>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/rows.h"

namespace opgauge::builtin {
namespace {

/// The rows of `self`, cast to the output's dtype, along the list `dim`.
Rows listed_rows(const Call& call) {
  const ValueId self = narrowed(call.plan, call.node.value("self"), call.output_dtype());
  return {call.plan.view(self), call.node.has("dim") ? call.node.integers("dim") : IntList{}};
}

Lowering folding(std::string_view formula) {
  return [formula](const Call& call) {
    reduce(call.plan, listed_rows(call), {formula, domain_of(call.output_dtype())}, call.output());
  };
}

void lower_mean(const Call& call) {
  // Unlike sum, mean does not round its input to a narrower dtype first.
  const Rows rows(call.view("self"), call.node.has("dim") ? call.node.integers("dim") : IntList{});
  reduce(call.plan, rows, {.formula = "sum", .divisor = rows.size}, call.output());
}

void lower_variance(const Call& call) {
  const Rows rows = listed_rows(call);
  const ValueId means = reduce(call.plan, rows, {.formula = "sum", .divisor = rows.size});
  const int64_t freedom = std::max<int64_t>(rows.size - (call.node.flag("unbiased") ? 1 : 0), 0);
  reduce(call.plan, rows, {"sum_of_squares", Domain::Real, means, freedom}, call.output());
}

Lowering place_of(std::string_view extreme) {
  return [extreme](const Call& call) {
    const Rows rows(call.view("self"), call.node.has("dim") ? IntList{call.dim()} : IntList{});
    const Domain domain = domain_of(call.plan.dtype(rows.view.value));
    find_first(call.plan, rows, reduce(call.plan, rows, {extreme, domain}), call.output());
  };
}

void lower_cumsum(const Call& call) {
  const Shape shape = call.shape("self");
  const int64_t dim = call.dim();
  const View input(narrowed(call.plan, call.node.value("self"), call.output_dtype()),
                   {count_between(shape, 0, dim), count_between(shape, dim, dim + 1),
                    count_between(shape, dim + 1, std::ssize(shape))});
  scan(call.plan, input, domain_of(call.output_dtype()), call.output());
}

Lowering softmax_by(std::string_view formula) {
  return [formula](const Call& call) {
    softmax(call.plan, formula, call.node.value("self"), call.dim(), call.output());
  };
}

}  // namespace

Lowerings reduction_lowerings() {
  return {
      {"aten.sum.dim_IntList", folding("sum")},
      {"aten.amax.default", folding("max")},
      {"aten.amin.default", folding("min")},
      {"aten.mean.dim", lower_mean},
      {"aten.var.dim", lower_variance},
      {"aten.argmax.default", place_of("max")},
      {"aten.argmin.default", place_of("min")},
      {"aten.cumsum.default", lower_cumsum},
      {"aten._softmax.default", softmax_by("softmax")},
      {"aten._log_softmax.default", softmax_by("log_softmax")},
  };
}

}  // namespace opgauge::builtin
