// Input generators. Their values depend on the fill, the type and the stream alone, and are the
// same bits on every architecture.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cases/tensor.h"

namespace opgauge {

/// `{"uniform": [-1, 1]}` in a case file is the kind "uniform" with two parameters; `"distinct"`
/// has none. An empty kind is the dtype's default.
struct Fill {
  std::string kind;
  std::vector<double> parameters;

  bool operator==(const Fill&) const = default;
};

std::vector<std::string> fill_names();

/// Rejects an unknown kind, and parameters that do not suit the kind or the dtype.
void check_fill(const Fill& fill, DType dtype);

Tensor generate(const Fill& fill, const TensorType& type, uint64_t stream);

}  // namespace opgauge
