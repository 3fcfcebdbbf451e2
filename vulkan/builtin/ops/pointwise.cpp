// Pointwise ops: each names a FORMULA of shaders/pointwise_*.comp, and the arguments that it takes.
#include <cmath>
#include <limits>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"

namespace opgauge::builtin {
namespace {

using Names = std::vector<std::string_view>;

int kind_of(DType dtype) { return is_floating(dtype) ? 2 : dtype == DType::Bool ? 0 : 1; }

/// The dtype in which PyTorch compares `self` with `other`.
DType compared_dtype(const Call& call) {
  const TensorType self = call.plan[call.node.value("self")].type;
  const ArgumentValue& other = call.node.argument("other");
  if (!std::holds_alternative<ValueId>(other)) {
    const DType scalar = std::holds_alternative<double>(other) ? DType::Float32
                         : std::holds_alternative<bool>(other) ? DType::Bool
                                                               : DType::Int64;
    return kind_of(scalar) > kind_of(self.dtype) ? scalar : self.dtype;
  }
  const TensorType tensor = call.plan[std::get<ValueId>(other)].type;
  const auto weight = [](const TensorType& type) {
    return std::tuple(kind_of(type.dtype), type.rank() > 0, size_of(type.dtype));
  };
  // Only int8 and uint8 tie, and PyTorch takes a dtype that holds both.
  if (weight(self) == weight(tensor) && self.dtype != tensor.dtype) return DType::Int32;
  return weight(self) < weight(tensor) ? tensor.dtype : self.dtype;
}

/// Runs a formula on the node's tensors, cast to `dtype`.
void compute_in(DType dtype, const Call& call, std::string_view name, std::vector<Number> scalars) {
  const auto operand = [&](ValueId input, DType wanted) {
    // Each mix of 64-bit and narrower operands would be one more pipeline for each formula.
    const bool mixed = (call.plan.dtype(input) == DType::Int64) != (wanted == DType::Int64);
    return mixed ? cast(call.plan, input, wanted) : narrowed(call.plan, input, wanted);
  };
  const std::vector<ValueId> inputs = call.node.inputs();
  Formula formula{name, operand(inputs[0], dtype), {}, std::move(scalars), domain_of(dtype)};
  if (inputs.size() > 1) {
    // PyTorch does not round a single factor or divisor to float16.
    const bool scales =
        (name == "mul" || name.starts_with("div")) && call.plan.count(inputs[1]) == 1;
    formula.y = operand(inputs[1], scales && is_floating(dtype) ? DType::Float32 : dtype);
  }
  evaluate(call.plan, formula, call.output());
}

void compute(const Call& call, std::string_view name, const Names& scalar_names = {}) {
  std::vector<Number> scalars;
  for (const std::string_view scalar : scalar_names) {
    scalars.push_back(number_in(domain_of(call.output_dtype()), call.node.argument(scalar)));
  }
  compute_in(call.output_dtype(), call, name, scalars);
}

/// The scalars become a, b and c of the formula.
Lowering formula(std::string_view name, Names scalars = {}) {
  return [name, names = std::move(scalars)](const Call& call) { compute(call, name, names); };
}

Lowering comparison(std::string_view name) {
  return [name](const Call& call) {
    const DType dtype = compared_dtype(call);
    const ArgumentValue& other = call.node.argument("other");
    std::vector<Number> scalars;
    if (!std::holds_alternative<ValueId>(other)) scalars.push_back(rounded_scalar(dtype, other));
    compute_in(dtype, call, name, scalars);
  };
}

/// Float32 tells zero from the rest in every dtype.
Lowering logical(std::string_view name) {
  return [name](const Call& call) { compute_in(DType::Float32, call, name, {}); };
}

Lowering rounding(std::string_view name) {
  return [name](const Call& call) {
    if (is_floating(call.output_dtype())) return compute(call, name);
    convert(call.plan, call.node.value("self"), call.output());
  };
}

Lowering clamping(std::string_view low, std::string_view high) {
  return [low, high](const Call& call) {
    const DType dtype = call.output_dtype();
    const auto bound = [&](std::string_view name, int64_t sign) {
      if (call.node.has(name)) return rounded_scalar(dtype, call.node.argument(name));
      if (is_floating(dtype)) return real_number(sign * std::numeric_limits<double>::infinity());
      return Number{static_cast<uint64_t>(sign < 0 ? INT64_MIN : INT64_MAX)};
    };
    compute_in(dtype, call, "clamp", {bound(low, -1), bound(high, 1)});
  };
}

void lower_hardshrink(const Call& call) {
  const DType dtype = call.output_dtype();
  compute_in(dtype, call, "hardshrink", {rounded_scalar(dtype, call.node.argument("lambd"))});
}

void lower_gelu(const Call& call) {
  compute(call, call.node.text("approximate") == "tanh" ? "gelu_tanh" : "gelu");
}

void lower_bitwise_not(const Call& call) {
  if (call.output_dtype() == DType::Bool) return logical("logical_not")(call);
  compute(call, "bitwise_not");
}

void lower_division_with_mode(const Call& call) {
  if (!call.node.has("rounding_mode")) return compute(call, "div");
  compute(call, call.node.text("rounding_mode") == "floor" ? "div_floor" : "div_trunc");
}

/// PyTorch takes roots for these two exponents, which differ from pow at -0 and -inf.
void lower_scalar_power(const Call& call) {
  const double exponent = call.node.real("exponent");
  const bool takes_root = std::abs(exponent) == 0.5 && call.output_dtype() == DType::Float32;
  if (takes_root) return compute(call, exponent > 0 ? "sqrt" : "rsqrt");
  compute(call, "pow", {"exponent"});
}

}  // namespace

Lowerings pointwise_lowerings() {
  return {
      {"aten.abs.default", formula("abs")},
      {"aten.neg.default", formula("neg")},
      {"aten.sign.default", formula("sign")},
      {"aten.reciprocal.default", formula("reciprocal")},
      {"aten.sqrt.default", formula("sqrt")},
      {"aten.rsqrt.default", formula("rsqrt")},
      {"aten.exp.default", formula("exp")},
      {"aten.expm1.default", formula("expm1")},
      {"aten.log.default", formula("log")},
      {"aten.log2.default", formula("log2")},
      {"aten.log10.default", formula("log10")},
      {"aten.log1p.default", formula("log1p")},
      {"aten.sin.default", formula("sin")},
      {"aten.cos.default", formula("cos")},
      {"aten.tan.default", formula("tan")},
      {"aten.tanh.default", formula("tanh")},
      {"aten.erf.default", formula("erf")},
      {"aten.floor.default", rounding("floor")},
      {"aten.ceil.default", rounding("ceil")},
      {"aten.trunc.default", rounding("trunc")},
      {"aten.round.default", rounding("round")},

      {"aten.clamp.default", clamping("min", "max")},
      {"aten.hardtanh.default", clamping("min_val", "max_val")},
      {"aten.relu.default", formula("relu")},
      {"aten.relu6.default", formula("relu6")},
      {"aten.leaky_relu.default", formula("leaky_relu", {"negative_slope"})},
      {"aten.hardshrink.default", lower_hardshrink},
      {"aten.hardsigmoid.default", formula("hardsigmoid")},
      {"aten.hardswish.default", formula("hardswish")},
      {"aten.sigmoid.default", formula("sigmoid")},
      {"aten.silu.default", formula("silu")},
      {"aten.gelu.default", lower_gelu},
      {"aten.elu.default", formula("elu", {"alpha", "scale", "input_scale"})},
      {"aten.softplus.default", formula("softplus", {"beta", "threshold"})},

      {"aten.add.Tensor", formula("add", {"alpha"})},
      {"aten.sub.Tensor", formula("sub", {"alpha"})},
      {"aten.mul.Tensor", formula("mul")},
      {"aten.div.Tensor", formula("div")},
      {"aten.div.Tensor_mode", lower_division_with_mode},
      {"aten.fmod.Tensor", formula("fmod")},
      {"aten.remainder.Tensor", formula("remainder")},
      {"aten.pow.Tensor_Tensor", formula("pow")},
      {"aten.pow.Tensor_Scalar", lower_scalar_power},
      {"aten.minimum.default", formula("minimum")},
      {"aten.maximum.default", formula("maximum")},

      {"aten.eq.Tensor", comparison("eq")},
      {"aten.ne.Tensor", comparison("ne")},
      {"aten.lt.Tensor", comparison("lt")},
      {"aten.le.Tensor", comparison("le")},
      {"aten.gt.Tensor", comparison("gt")},
      {"aten.ge.Tensor", comparison("ge")},
      {"aten.eq.Scalar", comparison("eq")},
      {"aten.ne.Scalar", comparison("ne")},
      {"aten.lt.Scalar", comparison("lt")},
      {"aten.le.Scalar", comparison("le")},
      {"aten.gt.Scalar", comparison("gt")},
      {"aten.ge.Scalar", comparison("ge")},
      {"aten.logical_and.default", logical("logical_and")},
      {"aten.logical_or.default", logical("logical_or")},
      {"aten.logical_not.default", logical("logical_not")},
      {"aten.bitwise_and.Tensor", formula("bitwise_and")},
      {"aten.bitwise_or.Tensor", formula("bitwise_or")},
      {"aten.bitwise_not.default", lower_bitwise_not},
  };
}

}  // namespace opgauge::builtin
