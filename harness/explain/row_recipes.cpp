// Recipes for the ops that add up a row: reductions, scans, softmax and norms.
#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/explain/recipe_parts.h"

namespace opgauge {
namespace {

const std::vector<Style> kVarianceStyles = {
    {},
    {.multiplies_by_reciprocal = true},
    {.float32_mean = true},
    {.one_pass_variance = true},
    {.multiplies_by_reciprocal = true, .one_pass_variance = true}};

/// The elements of an operand that differ only along some dims.
class OperandRows {
 public:
  /// No dims means all.
  OperandRows(Operand operand, const IntList& dims)
      : operand_(std::move(operand)), along_(operand_.shape()), across_(along_) {
    const auto rank = std::ssize(along_);
    for (int64_t dim = 0; dim < rank; ++dim) {
      const bool is_reduced =
          dims.empty() || std::ranges::count(dims, dim) + std::ranges::count(dims, dim - rank) > 0;
      (is_reduced ? across_ : along_)[dim] = 1;
    }
  }

  int64_t length() const { return element_count(along_); }
  Terms row(int64_t number) const { return row_at(coordinates_of(number, across_)); }
  Terms row_through(int64_t flat) const { return row_at(coordinates_of(flat, operand_.shape())); }

  int64_t position_in_row(int64_t flat) const {
    const Shape index = coordinates_of(flat, operand_.shape());
    int64_t position = 0;
    for (size_t dim = 0; dim < index.size(); ++dim)
      position = position * along_[dim] + index[dim] % along_[dim];
    return position;
  }

 private:
  Terms row_at(const Shape& index) const {
    Terms terms;
    for (int64_t i = 0; i < length(); ++i) {
      Shape at = coordinates_of(i, along_);
      for (size_t dim = 0; dim < at.size(); ++dim) at[dim] += index[dim] % across_[dim];
      terms.push_back({operand_.at(at)});
    }
    return terms;
  }

  Operand operand_;
  Shape along_;
  Shape across_;
};

OperandRows rows_along_dim(const Computation& of) {
  const ArgumentValue& dim = of.node->argument("dim");
  const auto* one = std::get_if<int64_t>(&dim);
  return {Operand(of, "self"), one != nullptr        ? IntList{*one}
                               : of.node->has("dim") ? std::get<IntList>(dim)
                                                     : IntList{}};
}

Terms squares_around(Terms row, float centre) {
  for (Term& term : row) term = {term.left - centre, term.left - centre};
  return row;
}

/// The mean and the variance, whose divisor is less by `correction`.
std::pair<float, float> moments(const Terms& row, double correction, const Adder& adder,
                                const Style& style) {
  const auto count = static_cast<double>(row.size());
  const Adder of_mean = style.float32_mean ? Adder{.order = adder.order} : adder;
  const float mean = quotient(of_mean.sum(row), count, style);
  if (!style.one_pass_variance) {
    return {mean, quotient(adder.sum(squares_around(row, mean)), count - correction, style)};
  }
  const float biased =
      quotient(adder.sum(squares_around(row, 0)), count, style) - rounded_product(mean, mean);
  return {mean, biased * static_cast<float>(count / (count - correction))};
}

Recipe reduction_recipe(const Computation& of) {
  const std::string& op = of.node->op;
  return {
      op == "aten.var.dim" ? kVarianceStyles : kMeanStyles,
      [&of, &op, rows = rows_along_dim(of)](int64_t flat, const Adder& adder, const Style& style) {
        const Terms row = rows.row(flat);
        if (op == "aten.var.dim")
          return moments(row, of.node->flag("unbiased"), adder, style).second;
        return quotient(adder.sum(row), op == "aten.mean.dim" ? row.size() : 1, style);
      }};
}

Recipe cumsum_recipe(const Computation& of) {
  const OperandRows rows = rows_along_dim(of);
  return {{{}},
          [rows](int64_t flat, const Adder& adder, const Style&) {
            Terms row = rows.row_through(flat);
            row.resize(rows.position_in_row(flat) + 1);
            return adder.sum(std::move(row));
          },
          rows.length()};
}

Recipe softmax_recipe(const Computation& of) {
  const OperandRows rows = rows_along_dim(of);
  return {{{}},
          [&of, rows](int64_t flat, const Adder& adder, const Style&) {
            Terms row = rows.row_through(flat);
            const float largest = std::ranges::max(row, {}, &Term::left).left;
            const float gap = row[rows.position_in_row(flat)].left - largest;
            for (Term& term : row) term.left = std::exp(term.left - largest);
            const float sum = adder.sum(std::move(row));
            return of.node->op == "aten._softmax.default" ? std::exp(gap) / sum
                                                          : gap - std::log(sum);
          },
          rows.length()};
}

Recipe norm_recipe(const Computation& of) {
  const bool is_centred = of.node->op == "aten.native_layer_norm.default";
  const bool has_shape = of.node->op.starts_with("aten.");
  IntList dims;
  while (dims.size() < (has_shape ? of.node->integers("normalized_shape").size() : 1)) {
    dims.push_back(-1 - std::ssize(dims));
  }
  const float eps = of.node->has("eps") ? static_cast<float>(of.node->real("eps"))
                                        : std::numeric_limits<float>::epsilon();
  const OperandRows rows(Operand(of, has_shape ? "input" : "x"), dims);
  return {is_centred ? kVarianceStyles : kMeanStyles,
          [=, weight = Operand(of, "weight", 1), bias = Operand(of, is_centred ? "bias" : "weight"),
           &of](int64_t flat, const Adder& adder, const Style& style) {
            const Terms row = rows.row_through(flat);
            const auto [mean, variance] =
                is_centred ? moments(row, 0, adder, style)
                           : std::pair(0.0F, quotient(adder.sum(squares_around(row, 0)), row.size(),
                                                      style));
            const Shape index = coordinates_of(flat, output_shape(of));
            const float normalized =
                (row[rows.position_in_row(flat)].left - mean) / std::sqrt(variance + eps);
            return normalized * weight.at(index) + (is_centred ? bias.at(index) : 0);
          },
          rows.length()};
}

Recipe group_norm_recipe(const Computation& of) {
  const int64_t area = of.node->integer("HxW");
  const int64_t length = of.node->integer("C") / of.node->integer("group") * area;
  return {kVarianceStyles,
          [&of, area, length, input = Operand(of, "input"), weight = Operand(of, "weight", 1),
           bias = Operand(of, "bias")](int64_t flat, const Adder& adder, const Style& style) {
            Terms row;
            for (int64_t i = 0; i < length; ++i) row.push_back({input[flat - flat % length + i]});
            const auto [mean, variance] = moments(row, 0, adder, style);
            const float deviation = std::sqrt(variance + static_cast<float>(of.node->real("eps")));
            return (input[flat] - mean) / deviation * weight.at({flat / area}) +
                   bias.at({flat / area});
          },
          length};
}

}  // namespace

RecipeTable row_recipes() {
  return {{"aten.sum.dim_IntList", reduction_recipe},
          {"aten.mean.dim", reduction_recipe},
          {"aten.var.dim", reduction_recipe},
          {"aten.cumsum.default", cumsum_recipe},
          {"aten._softmax.default", softmax_recipe},
          {"aten._log_softmax.default", softmax_recipe},
          {"aten.native_layer_norm.default", norm_recipe},
          {"aten.native_group_norm.default", group_norm_recipe},
          {"aten.rms_norm.default", norm_recipe},
          {"et_vk.rms_norm.default", norm_recipe}};
}

}  // namespace opgauge
