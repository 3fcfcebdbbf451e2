// The `data` of a tensor in a case file, in both directions.
#pragma once

#include <string>

#include "cases/json_file.h"
#include "cases/tensor.h"

namespace opgauge {

/// A tensor with the shape of the lists' nesting. Rejects ragged lists, and a value that the dtype
/// cannot hold; floats may round.
Tensor read_inline_data(const JsonValue& data, DType dtype);

/// A flat JSON list that reads back as the same bits, but for the payloads of NaNs.
std::string format_inline_data(const Tensor& tensor);

}  // namespace opgauge
