#include "harness/explain/recipes.h"

#include <cmath>
#include <limits>
#include <map>

namespace opgauge {
namespace {

const std::vector<Style> kBiasStyles = {{}, {.starts_from_bias = true}};
const std::vector<Style> kMeanStyles = {{}, {.multiplies_by_reciprocal = true}};
const std::vector<Style> kVarianceStyles = {
    {},
    {.multiplies_by_reciprocal = true},
    {.float32_mean = true},
    {.one_pass_variance = true},
    {.multiplies_by_reciprocal = true, .one_pass_variance = true}};

/// A tensor argument as floats, indexed as if it were broadcast. An absent one is `otherwise`.
class Operand {
 public:
  Operand(const Computation& computation, std::string_view name, float otherwise = 0)
      : data_(computation.node->has(name)
                  ? computation.values[static_cast<size_t>(computation.node->value(name))].to(
                        DType::Float32)
                  : Tensor::of<float>({}, {otherwise})) {}

  const Shape& shape() const { return data_.shape(); }
  float operator[](int64_t flat) const { return data_.elements<float>()[flat]; }

  float at(const Shape& index) const {
    int64_t flat = 0;
    for (size_t dim = 0; dim < shape().size(); ++dim) {
      flat = flat * shape()[dim] + index[index.size() - shape().size() + dim] % shape()[dim];
    }
    return (*this)[flat];
  }

 private:
  Tensor data_;
};

const Shape& output_shape(const Computation& computation) {
  return computation.graph[computation.node->outputs[0]].type.shape;
}

float biased_sum(Terms terms, float bias, const Adder& adder, const Style& style) {
  return style.starts_from_bias ? adder.sum(std::move(terms), bias)
                                : adder.sum(std::move(terms)) + bias;
}

float quotient(float sum, double count, const Style& style) {
  const auto divisor = static_cast<float>(count);
  return style.multiplies_by_reciprocal ? rounded_product(sum, 1 / divisor) : sum / divisor;
}

/// The terms of an element of `left` times `right`, or times its transpose.
auto product_terms(const Computation& of, std::string_view left_name, std::string_view right_name,
                   bool transposed) {
  return [=, left = Operand(of, left_name), right = Operand(of, right_name)](int64_t flat) {
    const int64_t inner = left.shape().back();
    const Shape& sizes = right.shape();
    const int64_t columns = !transposed ? sizes.back() : sizes.size() == 2 ? sizes[0] : 1;
    const int64_t row = flat / columns;
    const int64_t column = flat % columns;
    const int64_t batch = sizes.size() == 3 ? row / left.shape()[1] : 0;
    Terms terms;
    for (int64_t k = 0; k < inner; ++k) {
      terms.push_back(
          {left[row * inner + k],
           right[transposed ? column * inner + k : (batch * inner + k) * columns + column]});
    }
    return terms;
  };
}

Recipe product_recipe(const Computation& of) {
  return {{{}},
          [terms = product_terms(of, "self", "mat2", false)](
              int64_t flat, const Adder& adder, const Style&) { return adder.sum(terms(flat)); }};
}

Recipe linear_recipe(const Computation& of) {
  return {kBiasStyles,
          [&of, terms = product_terms(of, "input", "weight", true), bias = Operand(of, "bias")](
              int64_t flat, const Adder& adder, const Style& style) {
            return biased_sum(terms(flat), bias.at(coordinates_of(flat, output_shape(of))), adder,
                              style);
          }};
}

Recipe addmm_recipe(const Computation& of) {
  return {{{}},
          [&of, terms = product_terms(of, "mat1", "mat2", false), self = Operand(of, "self")](
              int64_t flat, const Adder& adder, const Style&) {
            // A factor of zero drops its operand, with any NaN in it.
            const auto times = [&](float value, std::string_view name) {
              const auto factor = static_cast<float>(of.node->real(name));
              return factor == 0 ? 0 : rounded_product(value, factor);
            };
            return times(adder.sum(terms(flat)), "alpha") +
                   times(self.at(coordinates_of(flat, output_shape(of))), "beta");
          }};
}

Recipe add_recipe(const Computation& of) {
  const auto alpha =
      static_cast<float>(of.node->real("alpha") * (of.node->op == "aten.sub.Tensor" ? -1 : 1));
  return {{{}},
          [&of, alpha, self = Operand(of, "self"), other = Operand(of, "other")](
              int64_t flat, const Adder& adder, const Style&) {
            const Shape index = coordinates_of(flat, output_shape(of));
            return adder.sum({{other.at(index), alpha}}, self.at(index));
          }};
}

/// Makes `at`, whose spatial part is a position in the kernel, the input's index that goes with it
/// for the output's `index`. False if that lies in the padding.
bool to_input_index(const Node& node, const Shape& input, const Shape& index, Shape& at) {
  for (size_t dim = 2; dim < at.size(); ++dim) {
    const auto setting = [&](std::string_view name) {
      const IntList& list = node.integers(name);
      return list[(dim - 2) % list.size()];
    };
    const int64_t reach = at[dim] * setting("dilation") - setting("padding");
    if (node.flag("transposed") && (index[dim] - reach) % setting("stride") != 0) return false;
    at[dim] = node.flag("transposed") ? (index[dim] - reach) / setting("stride")
                                      : index[dim] * setting("stride") + reach;
    if (at[dim] < 0 || at[dim] >= input[dim]) return false;
  }
  return true;
}

Recipe convolution_recipe(const Computation& of) {
  std::vector<Style> styles = kBiasStyles;
  styles.insert(styles.end(), {{false, true}, {true, true}});
  return {
      styles, [&of, input = Operand(of, "input"), weight = Operand(of, "weight"),
               bias = Operand(of, "bias")](int64_t flat, const Adder& adder, const Style& style) {
        const Shape index = coordinates_of(flat, output_shape(of));
        const int64_t channels = input.shape()[1] / of.node->integer("groups");
        const int64_t filters = output_shape(of)[1] / of.node->integer("groups");
        const int64_t taps = element_count(std::span(weight.shape()).subspan(2));
        Terms terms;
        for (int64_t i = 0; i < channels * taps; ++i) {
          const int64_t tap = style.channels_innermost ? i / channels : i % taps;
          const int64_t channel = style.channels_innermost ? i % channels : i / taps;
          Shape at = coordinates_of(tap, weight.shape());
          at[0] = index[0];
          at[1] = index[1] / filters * channels + channel;
          const int64_t kernel = of.node->flag("transposed") ? at[1] * filters + index[1] % filters
                                                             : index[1] * channels + channel;
          const bool is_inside = to_input_index(*of.node, input.shape(), index, at);
          terms.push_back({is_inside ? input.at(at) : 0, weight[kernel * taps + tap]});
        }
        return biased_sum(std::move(terms), bias.at({index[1]}), adder, style);
      }};
}

Recipe average_pool_recipe(const Computation& of) {
  return {kMeanStyles,
          [&of, input = Operand(of, "self")](int64_t flat, const Adder& adder, const Style& style) {
            const Node& node = *of.node;
            Shape index = coordinates_of(flat, output_shape(of));
            Shape first(2);
            Shape sizes(2);
            int64_t counted = 1;
            for (size_t axis = 0; axis < 2; ++axis) {
              const auto setting = [&](std::string_view name) {
                const IntList& list =
                    node.integers(node.integers(name).empty() ? "kernel_size" : name);
                return list[axis % list.size()];
              };
              const size_t dim = index.size() - 2 + axis;
              const int64_t begin = index[dim] * setting("stride") - setting("padding");
              const int64_t end =
                  std::min(begin + setting("kernel_size"), input.shape()[dim] + setting("padding"));
              first[axis] = std::max<int64_t>(begin, 0);
              sizes[axis] = std::min(end, input.shape()[dim]) - first[axis];
              counted *= node.flag("count_include_pad") ? end - begin : sizes[axis];
            }
            Terms terms;
            for (int64_t i = 0; i < sizes[0] * sizes[1]; ++i) {
              index.end()[-2] = first[0] + i / sizes[1];
              index.back() = first[1] + i % sizes[1];
              terms.push_back({input.at(index)});
            }
            if (node.has("divisor_override")) counted = node.integer("divisor_override");
            return quotient(adder.sum(std::move(terms)), counted, style);
          }};
}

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

std::optional<Recipe> recipe_for(const Computation& computation) {
  static const std::map<std::string_view, Recipe (*)(const Computation&)> recipes = {
      {"aten.mm.default", product_recipe},
      {"aten.bmm.default", product_recipe},
      {"aten.linear.default", linear_recipe},
      {"aten.addmm.default", addmm_recipe},
      {"aten.add.Tensor", add_recipe},
      {"aten.sub.Tensor", add_recipe},
      {"aten.convolution.default", convolution_recipe},
      {"aten.avg_pool2d.default", average_pool_recipe},
      {"aten.sum.dim_IntList", reduction_recipe},
      {"aten.mean.dim", reduction_recipe},
      {"aten.var.dim", reduction_recipe},
      {"aten.cumsum.default", cumsum_recipe},
      {"aten._softmax.default", softmax_recipe},
      {"aten._log_softmax.default", softmax_recipe},
      {"aten.native_layer_norm.default", norm_recipe},
      {"aten.native_group_norm.default", group_norm_recipe},
      {"aten.rms_norm.default", norm_recipe},
      {"et_vk.rms_norm.default", norm_recipe}};
  const auto found = recipes.find(computation.node->op);
  return found == recipes.end() ? std::nullopt : std::optional(found->second(computation));
}

}  // namespace opgauge
