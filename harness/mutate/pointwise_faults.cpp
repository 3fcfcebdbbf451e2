// Mistakes and shortcuts that are known from other back ends' pointwise kernels.
#include "harness/mutate/faults.h"

namespace opgauge::mutate {
namespace {

SpecificFault computed_as(std::string_view where, std::string_view name, std::string_view kind,
                          std::string_view value) {
  return {where, {name, kind, {{kInFormula, "", value}}}};
}

SpecificFault with_edit(std::string_view where, std::string_view name, std::string_view kind,
                        const Edit& edit) {
  return {where, {name, kind, {edit}}};
}

}  // namespace

// clang-format off
std::vector<SpecificFault> faults_of_pointwise_kernels() {
  return {
    computed_as("pointwise_activation.gelu", "tanh-form", kFormula,
      "x * logistic(1.59576912 * (x + 0.044715 * x * x * x))"),
    computed_as("pointwise_activation.gelu", "sigmoid-form", kFormula, "x * logistic(1.702 * x)"),
    computed_as("pointwise_activation.gelu_tanh", "erf-form", kFormula,
      "x * normal_distribution(x)"),
    computed_as("pointwise_activation.gelu_tanh", "short-constants", kPrecision,
      "x * logistic(1.596 * (x + 0.0447 * x * x * x))"),
    with_edit("pointwise_activation.gelu_tanh", "exp-overflows", kOverflow,
      {"logistic", "", "float grown = exponential(x); return grown / (grown + 1.0);"}),
    computed_as("pointwise_activation.sigmoid", "exp-overflows", kOverflow,
      "exponential(x) / (exponential(x) + 1.0)"),
    computed_as("pointwise_activation.sigmoid", "input-is-clamped", kPrecision,
      "logistic(clamped(x, -18.0, 18.0))"),
    computed_as("pointwise_activation.silu", "exp-overflows", kOverflow,
      "x * exponential(x) / (exponential(x) + 1.0)"),
    computed_as("pointwise_activation.tanh", "exp-overflows", kOverflow,
      "less(44.0, x) ? (exponential(2.0 * x) - 1.0) / (exponential(2.0 * x) + 1.0) : $0"),
    computed_as("pointwise_activation.tanh", "pade-approximation", kPrecision,
      "clamped(clamped(x, -5.0, 5.0) * (135135.0 + min(x * x, 25.0) * (17325.0 + min(x * x, 25.0) "
      "* (378.0 + min(x * x, 25.0)))) / (135135.0 + min(x * x, 25.0) * (62370.0 + "
      "min(x * x, 25.0) * (3150.0 + 28.0 * min(x * x, 25.0)))), -1.0, 1.0)"),
    with_edit("pointwise_activation.erf", "three-term-approximation", kPrecision,
      {"error_function", "", "float t = 1.0 / (1.0 + 0.47047 * abs(x)); return with_sign_of(1.0 - "
       "t * (0.3480242 + t * (-0.0958798 + t * 0.7478556)) * exponential(-x * x), x);"}),
    computed_as("pointwise_activation.softplus", "exp-overflows", kOverflow,
      "logarithm_of_one_plus(exponential(x * a)) / a"),
    computed_as("pointwise_activation.softplus", "threshold-is-always-20", kFormula,
      "less(20.0, x * a) ? x : soft_plus(x * a) / a"),
    computed_as("pointwise_activation.elu", "ignores-input-scale", kFormula,
      "less(x, 0.0) ? exponential_minus_one(x) * (a * b) : x * b"),

    computed_as("pointwise_exponential.exp", "input-is-clamped", kOverflow,
      "exponential(clamped(x, -87.0, 88.0))"),
    computed_as("pointwise_exponential.exp", "short-log2e", kPrecision,
      "exponential(x * (1.4427 / kLog2E))"),
    computed_as("pointwise_exponential.expm1", "subtracts-one", kPrecision, "exponential(x) - 1.0"),
    computed_as("pointwise_exponential.log1p", "adds-one", kPrecision, "logarithm(1.0 + x)"),
    with_edit("pointwise_exponential.log", "short-series", kPrecision,
      {"log_of_mantissa", "return value;", "return s * (2.0 + z * (2.0 / 3 + z * 0.4));"}),
    computed_as("pointwise_exponential.log", "adds-an-epsilon", kFormula, "logarithm(x + 1e-20)"),
    computed_as("pointwise_exponential.log10", "short-constant", kPrecision,
      "logarithm(x) * 0.4343"),
    computed_as("pointwise_exponential.pow", "loses-the-sign", kFormula, "power(magnitude(x), y)"),
    computed_as("pointwise_exponential.pow", "zero-to-the-zero", kBoundary, "is_zero(x) ? 0.0 : $0"),

    with_edit("pointwise_trigonometric.sin", "parabola", kPrecision,
      {"sine_and_cosine", "vec2 turned", "sine = r * (1.27323954 - 0.405284735 * abs(r)); "
       "sine += 0.225 * (sine * abs(sine) - sine); $0"}),
    with_edit("pointwise_trigonometric.cos", "two-terms", kPrecision,
      {"sine_and_cosine", "vec2 turned", "cosine = 1.0 - 0.5 * z; $0"}),

    with_edit("pointwise_division.rsqrt", "one-newton-step", kPrecision,
      {"inverse_square_root", "return is_zero(x)", "if (!is_subnormal(x)) { value = "
       "uintBitsToFloat(0x5F3759DFu - (floatBitsToUint(x) >> 1)); "
       "value *= 1.5 - 0.5 * x * value * value; } $0"}),
    with_edit("pointwise_division.rsqrt", "two-newton-steps", kPrecision,
      {"inverse_square_root", "return is_zero(x)", "if (!is_subnormal(x)) { value = "
       "uintBitsToFloat(0x5F3759DFu - (floatBitsToUint(x) >> 1)); "
       "for (int i = 0; i < 2; ++i) value *= 1.5 - 0.5 * x * value * value; } $0"}),
    computed_as("pointwise_division.sqrt", "nan-at-zero", kBoundary, "x * inverse_square_root(x)"),
    computed_as("pointwise_division.div", "guards-with-an-epsilon", kFormula,
      "divide(x, y + 1e-12)"),
    computed_as("pointwise_division.div_floor", "truncates", kFormula,
      "round_to_zero(divide(x, y))"),
    computed_as("pointwise_division.remainder", "sign-of-the-dividend", kFormula,
      "truncated_remainder(x, y)"),
    computed_as("pointwise_division.inverse_deviation", "epsilon-outside-the-root", kFormula,
      "divide(1.0, square_root(x) + a)"),

    computed_as("pointwise_exact.round", "ties-away-from-zero", kBoundary,
      "abs(x - round_to_zero(x)) == 0.5 ? x + with_sign_of(0.5, x) : $0"),
    computed_as("pointwise_exact.floor", "through-int32", kDType,
      "float(int(clamp($0, -2147483648.0, 2147483520.0)))"),
    computed_as("pointwise_exact.ceil", "floor-plus-one", kBoundary, "round_down(x) + 1.0"),
    computed_as("pointwise_exact.eq", "within-an-epsilon", kBoundary,
      "float(same(x, y) || less(magnitude(x - y), 1e-5))"),
    computed_as("pointwise_exact.ge", "nan-is-not-less", kSpecial, "float(!less(x, y))"),
    computed_as("pointwise_exact.sign", "one-at-zero", kBoundary, "is_zero(x) ? 1.0 : $0"),
    computed_as("pointwise_exact.logical_or", "by-a-sum", kFormula, "float(!is_zero(x + y))"),

    computed_as("pointwise_arithmetic.add", "ignores-alpha", kFormula, "x + y"),
    computed_as("pointwise_arithmetic.sub", "float16-alpha", kPrecision, "x - to_half(a) * y"),
    computed_as("pointwise_arithmetic.relu", "drops-nan", kSpecial, "less(0.0, x) ? x : 0.0"),
    computed_as("pointwise_arithmetic.maximum", "drops-nan", kSpecial, "less(x, y) ? y : x"),
    computed_as("pointwise_arithmetic.clamp", "lower-limit-wins", kBoundary,
      "larger(smaller(x, b), a)"),
    computed_as("pointwise_arithmetic.hardsigmoid", "short-constant", kPrecision,
      "clamped(x * 0.16667 + 0.5, 0.0, 1.0)"),
    computed_as("pointwise_arithmetic.hardshrink", "keeps-the-threshold", kBoundary,
      "less(magnitude(x), a) ? 0.0 : x"),

    with_edit("pointwise_integer.add", "loses-the-carry", kDType, {"plus", "", "return x + y;"}),
    computed_as("pointwise_integer.lt", "compares-low-words", kDType,
      "long_of(int(x.x) < int(y.x))"),
    computed_as("pointwise_integer.div_floor", "truncates", kFormula, "divide(x, y).quotient"),
    computed_as("pointwise_integer.div_trunc", "through-float", kDType,
      "long_of_real(real_of_long(x) / real_of_long(y))"),
  };
}
// clang-format on

}  // namespace opgauge::mutate
