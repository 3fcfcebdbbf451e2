// An operator's name and parameters, in PyTorch's schema notation.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/graph.h"

namespace opgauge::reference {

struct Parameter {
  enum class Kind { Tensor, Scalar, Int, Float, Bool, String, DType, Tensors, Ints, Floats };

  std::string name;

  /// As the schema spells it, such as `int[2]`.
  std::string type_name;
  Kind kind = Kind::Tensor;
  bool takes_none = false;

  /// For `Tensor?[]`.
  bool items_take_none = false;

  /// For `int[2]`: how often a single integer is repeated.
  size_t repeat = 0;
  std::optional<ArgumentValue> default_value;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters;

  /// The text that this was parsed from.
  std::string schema;
};

/// Takes `aten.add.Tensor(Tensor self, Tensor other, Scalar alpha=1)`: PyTorch's schema with `int`
/// for `SymInt`, and without `*`, alias marks and the return type.
Signature parse_signature(std::string_view schema);

/// `written` in the parameter's own type; rejects what does not fit. The dtype `"case"` stands for
/// `case_dtype`.
ArgumentValue coerce(const ArgumentValue& written, const Parameter& parameter, DType case_dtype);

}  // namespace opgauge::reference
