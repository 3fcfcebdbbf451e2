// Steps that treat each element on its own, and from which most lowerings are built. Each returns
// the tensor that it writes.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

Number real_number(double value);

/// A Scalar argument for arithmetic in `domain`.
Number number_in(Domain domain, const ArgumentValue& scalar);

/// The same after a cast to `dtype`, as a tensor operand would have had.
Number rounded_scalar(DType dtype, const ArgumentValue& scalar);

/// A Scalar argument as an element of `dtype`, for the domain of bits.
Number element_bits(DType dtype, const ArgumentValue& scalar);

/// The domain in which these inputs move into `output`: bits, unless a dtype changes.
Domain move_domain(const Plan& plan, std::initializer_list<Operand> inputs, ValueId output);

/// The same elements in row-major order, in the output's dtype, shape and layout.
ValueId convert(Plan& plan, ValueId source, ValueId output);

/// The same into a new tensor with the shape and layout of `source`.
ValueId cast(Plan& plan, ValueId source, DType dtype);

/// `source`, through a cast to `dtype` if that could change a value. Kernels widen as they load.
ValueId narrowed(Plan& plan, ValueId source, DType dtype);

ValueId copy(Plan& plan, const View& source, ValueId output);

/// A formula of the pointwise kernels on one or two broadcast operands.
struct Formula {
  std::string_view name;
  ValueId x;
  Operand y;
  std::vector<Number> scalars;
  Domain domain = Domain::Real;
};

ValueId evaluate(Plan& plan, const Formula& formula, ValueId output);

/// The same into a new float32 tensor with the shape of `x`.
ValueId evaluate(Plan& plan, const Formula& formula);

}  // namespace opgauge::builtin
