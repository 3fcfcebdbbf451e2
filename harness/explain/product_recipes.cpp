// Recipes for products, and for sums over a window.
#include <algorithm>

#include "harness/explain/recipe_parts.h"

namespace opgauge {
namespace {

const std::vector<Style> kBiasStyles = {{}, {.starts_from_bias = true}};

float biased_sum(Terms terms, float bias, const Adder& adder, const Style& style) {
  return style.starts_from_bias ? adder.sum(std::move(terms), bias)
                                : adder.sum(std::move(terms)) + bias;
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

}  // namespace

RecipeTable product_recipes() {
  return {{"aten.mm.default", product_recipe},
          {"aten.bmm.default", product_recipe},
          {"aten.linear.default", linear_recipe},
          {"aten.addmm.default", addmm_recipe},
          {"aten.add.Tensor", add_recipe},
          {"aten.sub.Tensor", add_recipe},
          {"aten.convolution.default", convolution_recipe},
          {"aten.avg_pool2d.default", average_pool_recipe}};
}

}  // namespace opgauge
