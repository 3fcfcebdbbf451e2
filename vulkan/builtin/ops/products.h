// Matrix products, for the ops that are one or contain one.
#pragma once

#include <cstdint>
#include <optional>

#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

/// alpha * left @ right + beta * bias. All dims but the last two broadcast, and so does the bias.
struct Product {
  View left;
  View right;
  std::optional<View> bias;
  ArgumentValue alpha = int64_t{1};
  ArgumentValue beta = int64_t{1};

  Shape shape() const;
};

ValueId multiply(Plan& plan, const Product& product, ValueId output);

/// input @ weight^T + bias, where the weight is [outputs, inputs], or a vector.
ValueId linear(Plan& plan, ValueId input, ValueId weight, Operand bias, ValueId output);

}  // namespace opgauge::builtin
