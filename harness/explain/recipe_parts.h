// What the files of recipes share.
#pragma once

#include <map>

#include "harness/explain/recipes.h"

namespace opgauge {

/// By the op's name.
using RecipeTable = std::map<std::string_view, Recipe (*)(const Computation&)>;

RecipeTable product_recipes();
RecipeTable row_recipes();

inline const std::vector<Style> kMeanStyles = {{}, {.multiplies_by_reciprocal = true}};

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

inline const Shape& output_shape(const Computation& computation) {
  return computation.graph[computation.node->outputs[0]].type.shape;
}

inline float quotient(float sum, double count, const Style& style) {
  const auto divisor = static_cast<float>(count);
  return style.multiplies_by_reciprocal ? rounded_product(sum, 1 / divisor) : sum / divisor;
}

}  // namespace opgauge
