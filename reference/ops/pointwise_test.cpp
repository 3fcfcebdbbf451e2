// The bounds of the pointwise ops: wide enough for the reference, too narrow for a wrong kernel.
#include <cmath>
#include <functional>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "reference/op.h"
#include "reference/test_call.h"

namespace opgauge::reference {
namespace {

/// The elements of `values` that lie outside their bound around the float64 result.
int64_t count_outside_bound(const TestCall& call, const Tensor& values,
                            const Precision& precision = kFloat32Arithmetic) {
  const Estimate exact = call.estimate(Scalar::Double, precision);
  int64_t outside = 0;
  for (int64_t i = 0; i < values.count(); ++i) {
    const double actual = values.number_at(i);
    const double wanted = exact.value.number_at(i);
    const double bound = exact.bound ? exact.bound.number_at(i) : 0;
    const double allowed = (std::isfinite(bound) ? bound : 0) + 0x1p-126;
    const bool same = std::isnan(wanted) ? std::isnan(actual) : actual == float(wanted);
    outside += !same && bound != kAnyValue && !(std::abs(actual - wanted) <= allowed);
  }
  return outside;
}

/// Arguments that give each of the op's required tensors `fill`; none if it needs anything else.
std::string tensor_arguments(const Op& op, std::string_view fill) {
  std::vector<std::string> arguments;
  for (const Parameter& parameter : op.signature.parameters) {
    if (parameter.default_value) continue;
    if (parameter.kind != Parameter::Kind::Tensor) return "";
    arguments.push_back(
        fmt::format(R"("{}": {{"shape": [16], "fill": {}}})", parameter.name, fill));
  }
  return fmt::format("{}", fmt::join(arguments, ", "));
}

std::vector<const Op*> floating_pointwise_ops() {
  std::vector<const Op*> ops;
  for (const Op& op : all_ops()) {
    const std::string& name = op.signature.name;
    const bool needs_more = name.find("bitwise") != std::string::npos ||
                            name == "aten.clamp.default" || name == "aten.where.self";
    if (op.pointwise && name.starts_with("aten.") && !needs_more &&
        !tensor_arguments(op, "").empty()) {
      ops.push_back(&op);
    }
  }
  return ops;
}

TEST(PointwiseBounds, FloatIsWithinItsBoundOfDouble) {
  const std::vector<const Op*> ops = floating_pointwise_ops();
  ASSERT_GT(ops.size(), 45U);
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    const auto fill = *rc::gen::element<std::string>(
        R"("default")", R"({"uniform": [-150, 150]})", R"({"wide": [1e-18, 1e18]})",
        R"({"choice": ["nan", "inf", "-inf", 0, 1, -1, 2.5]})");
    for (const Op* op : ops) {
      const TestCall call(op->signature.name.substr(5), tensor_arguments(*op, fill), "float32",
                          seed);
      RC_LOG() << op->signature.name << '\n';
      RC_ASSERT(count_outside_bound(call, call.estimate().value) == 0);
    }
  }));
}

/// How many of 1,000 results of `kernel` fail as the op's.
int64_t failures_of_kernel(std::string_view op, std::string_view fill, float (*kernel)(float),
                           const Precision& precision = kFloat32Arithmetic) {
  const TestCall call(op, fmt::format(R"("self": {{"shape": [1000], "fill": {}}})", fill));
  Tensor results(call.input(0).type());
  std::ranges::transform(call.input(0).elements<float>(), results.elements<float>().begin(),
                         kernel);
  return count_outside_bound(call, results, precision);
}

float through_float16(float x) {
  return Tensor::of<float>({}, {x}).to(DType::Float16).number_at(0);
}

constexpr std::string_view kOrdinaryFill = R"("default")";
constexpr std::string_view kTinyFill = R"({"wide": [1e-7, 1e-3]})";

TEST(PointwiseBounds, AdmitSoundKernels) {
  const auto tanh_from_exp = [](float x) { return (std::exp(2 * x) - 1) / (std::exp(2 * x) + 1); };
  const auto hardsigmoid = [](float x) { return std::clamp(x * (1.0F / 6) + 0.5F, 0.0F, 1.0F); };
  const auto exp_from_exp2 = [](float x) { return std::exp2(x * 1.442695041F); };
  EXPECT_EQ(failures_of_kernel("tanh", kTinyFill, tanh_from_exp), 0);
  EXPECT_EQ(failures_of_kernel("hardsigmoid", R"({"uniform": [-3.1, -2.9]})", hardsigmoid), 0);
  EXPECT_EQ(failures_of_kernel("exp", R"({"uniform": [-80, 80]})", exp_from_exp2), 0);
}

TEST(PointwiseBounds, RejectSubtlyWrongKernels) {
  const auto tanh_gelu = [](float x) {
    return x / 2 * (1 + std::tanh(0.7978846F * (x + 0.044715F * x * x * x)));
  };
  const auto naive_expm1 = [](float x) { return std::exp(x) - 1; };
  const auto naive_log1p = [](float x) { return std::log(1 + x); };
  const auto coarse_sqrt = [](float x) { return std::sqrt(x) * (1 + 0x1p-20F); };
  const auto half_away = [](float x) { return std::round(x); };
  EXPECT_GT(failures_of_kernel("gelu", kOrdinaryFill, tanh_gelu), 900);
  EXPECT_GT(failures_of_kernel("expm1", kTinyFill, naive_expm1), 900);
  EXPECT_GT(failures_of_kernel("log1p", kTinyFill, naive_log1p), 900);
  EXPECT_GT(failures_of_kernel("sqrt", R"({"uniform": [1, 4]})", coarse_sqrt), 900);
  EXPECT_GT(failures_of_kernel("round", R"({"multiples": [0.5, -40, 40]})", half_away), 150);
}

TEST(PointwiseBounds, AdmitFloat16IntermediatesOnlyWhereDeclared) {
  const auto sigmoid = [](float x) { return 1 / through_float16(1 + std::exp(-x)); };
  EXPECT_GT(failures_of_kernel("sigmoid", kOrdinaryFill, sigmoid), 900);
  EXPECT_EQ(failures_of_kernel("sigmoid", kOrdinaryFill, sigmoid, kFloat16Arithmetic), 0);
}

TEST(PointwiseBounds, AllowAJumpOnlyWhereTheQuotientIsInDoubt) {
  const std::string operands =
      R"("self": {"data": [4.5, 4.6, 6]}, "other": {"data": [1.5, 1.5, 3]})";
  const TestCall quotient("div.Tensor_mode", operands + R"(, "rounding_mode": "floor")");
  EXPECT_EQ(quotient.estimate().bound, Tensor::of<float>({3}, {1, 0, 0}));
  const Tensor remainder = TestCall("remainder.Tensor", operands).estimate().bound;
  EXPECT_GE(remainder.number_at(0), 1.5);
  EXPECT_LT(remainder.number_at(1), 1e-6);
  EXPECT_EQ(remainder.number_at(2), 0);
}

TEST(PointwiseBounds, LeaveOpenOnlyWhatPyTorchDoes) {
  const TestCall cast("_to_copy", R"("self": {"data": [-128.5, 128, "nan"]}, "dtype": "int8")");
  EXPECT_EQ(cast.estimate().bound, Tensor::of<float>({3}, {0, kAnyValue, kAnyValue}));
  const TestCall copy("index_copy", R"("self": {"shape": [3]}, "source": {"shape": [3]}, "dim": 0,
                                       "index": {"data": [2, 0, 2], "dtype": "int64"})");
  EXPECT_EQ(copy.estimate().bound, Tensor::of<float>({3}, {0, 0, kAnyValue}));
}

}  // namespace
}  // namespace opgauge::reference
