#include "vulkan/builtin/ops/rows.h"

#include <algorithm>
#include <vector>

namespace opgauge::builtin {
namespace {

constexpr int64_t kChunkSize = 256;

int64_t chunks_of(const Rows& rows) {
  return std::max<int64_t>(divide_up(rows.size, kChunkSize), 1);
}

DType accumulator_of(Domain domain) {
  return domain == Domain::Real ? DType::Float32 : DType::Int64;
}

}  // namespace

Rows::Rows(const View& tensor, const IntList& dims) : view(tensor) {
  IntList kept;
  IntList folded;
  for (int64_t dim = 0; dim < tensor.rank(); ++dim) {
    const auto names_it = [&](int64_t named) { return wrap_dim(named, tensor.rank()) == dim; };
    const bool in_row = dims.empty() || std::ranges::any_of(dims, names_it);
    (in_row ? folded : kept).push_back(dim);
    (in_row ? size : count) *= tensor.shape[dim];
  }
  kept.insert(kept.end(), folded.begin(), folded.end());
  view = tensor.permuted(kept);
}

ValueId reduce(Plan& plan, const Rows& rows, const Fold& fold, ValueId output) {
  const int64_t chunks = chunks_of(rows);
  const bool last = chunks == 1;
  const ValueId folded = plan.add(
      {.kernel = "reduce",
       .formula = fold.formula,
       .domain = fold.domain,
       .output = last ? output : plan.scratch(accumulator_of(fold.domain), {rows.count, chunks}),
       .inputs = {rows.view.value, fold.centers},
       .walk = Walk(rows.view.shape, {rows.view}),
       .parameters = {Divisor(chunks), kChunkSize, rows.size,
                      static_cast<double>(last ? fold.divisor : 1)}});
  if (last) return output;
  const std::string_view across_chunks = fold.formula.starts_with("sum") ? "sum" : fold.formula;
  return reduce(plan, {plan.view(folded), {1}}, {across_chunks, fold.domain, {}, fold.divisor},
                output);
}

ValueId reduce(Plan& plan, const Rows& rows, const Fold& fold) {
  return reduce(plan, rows, fold, plan.scratch(accumulator_of(fold.domain), {rows.count}));
}

ValueId find_first(Plan& plan, const Rows& rows, ValueId targets, ValueId output) {
  const int64_t chunks = chunks_of(rows);
  const ValueId places =
      plan.add({.kernel = "find",
                .domain = domain_of(plan.dtype(rows.view.value)),
                .output = chunks == 1 ? output : plan.scratch(DType::Int64, {rows.count, chunks}),
                .inputs = {rows.view.value, targets},
                .walk = Walk(rows.view.shape, {rows.view}),
                .parameters = {Divisor(chunks), kChunkSize, rows.size}});
  if (chunks == 1) return output;
  return reduce(plan, {plan.view(places), {1}}, {"min", Domain::Whole}, output);
}

ValueId scan(Plan& plan, const View& input, Domain domain, ValueId output) {
  constexpr int64_t kRun = 16;
  const int64_t chunks = (input.size(1) - 1) / kRun;
  Operand chunk_sums;
  if (chunks > 0) {
    const Rows rows(input.sliced(1, 0, chunks * kRun).split(1, kRun).permuted({0, 3, 1, 2}), {3});
    const ValueId totals = reduce(plan, rows, {"sum", domain});
    chunk_sums = scan(plan, View(totals, {rows.count / chunks, chunks, 1}), domain,
                      plan.scratch(plan.dtype(totals), {rows.count}));
  }
  return plan.add(
      {.kernel = "scan",
       .domain = domain,
       .output = output,
       .inputs = {input.value, chunk_sums},
       .parameters = {Divisor(input.size(2)), Divisor(input.size(1)), Divisor(kRun), chunks}});
}

ValueId softmax(Plan& plan, std::string_view formula, ValueId input, int64_t dim, ValueId output) {
  const Shape shape = plan.shape(input);
  const int64_t outer = count_between(shape, 0, dim);
  const int64_t inner = count_between(shape, dim + 1, std::ssize(shape));
  const Rows rows(plan.view(input), {dim});
  const ValueId maxima = reduce(plan, rows, {"max"});
  const ValueId sums = reduce(plan, rows, {.formula = "sum_of_exponentials", .centers = maxima});
  return plan.add({.kernel = "softmax",
                   .formula = formula,
                   .output = output,
                   .inputs = {input, maxima, sums},
                   .walk = Walk({outer, rows.size, inner}, {View(sums, {outer, 1, inner})})});
}

}  // namespace opgauge::builtin
