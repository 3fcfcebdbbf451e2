#include "reference/signature.h"

#include <gmock/gmock.h>

#include "cases/error.h"

namespace opgauge::reference {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Parameter only_parameter(const std::string& text) {
  return parse_signature("aten.op.default(" + text + ")").parameters.at(0);
}

TEST(Signature, ReadsNamesKindsAndDefaults) {
  const Signature signature = parse_signature(
      "aten.op.name(Tensor?[] all, int[2] stride=[1, 2], Scalar a=1, Scalar b=1e-5, str s='x', "
      "float? eps=None)");
  EXPECT_EQ(signature.name, "aten.op.name");
  const std::vector<Parameter>& parameters = signature.parameters;
  ASSERT_EQ(parameters.size(), 6U);
  EXPECT_EQ(parameters[0].kind, Parameter::Kind::Tensors);
  EXPECT_TRUE(parameters[0].items_take_none);
  EXPECT_FALSE(parameters[0].takes_none);
  EXPECT_FALSE(parameters[0].default_value);
  EXPECT_EQ(parameters[1].default_value, ArgumentValue(IntList{1, 2}));
  EXPECT_EQ(parameters[2].default_value, ArgumentValue(int64_t{1}));
  EXPECT_EQ(parameters[3].default_value, ArgumentValue(1e-5));
  EXPECT_EQ(parameters[4].default_value, ArgumentValue("x"));
  EXPECT_EQ(parameters[5].default_value, ArgumentValue(None{}));
}

TEST(Signature, CoercesAsPyTorchDoes) {
  const auto coerced = [](const ArgumentValue& written, const std::string& parameter) {
    return coerce(written, only_parameter(parameter), DType::Int8);
  };
  EXPECT_EQ(coerced(int64_t{2}, "float x"), ArgumentValue(2.0));
  EXPECT_EQ(coerced(int64_t{2}, "Scalar x"), ArgumentValue(int64_t{2}));
  EXPECT_EQ(coerced(int64_t{2}, "int[2] x"), ArgumentValue(IntList{2, 2}));
  EXPECT_EQ(coerced(IntList{1, 2}, "float[] x"), ArgumentValue(RealList{1, 2}));
  EXPECT_EQ(coerced("torch.half", "ScalarType x"), ArgumentValue(DType::Float16));
  EXPECT_EQ(coerced("case", "ScalarType? x"), ArgumentValue(DType::Int8));
}

TEST(Signature, RejectsWhatDoesNotFit) {
  const auto expect_rejected = [](const ArgumentValue& written, const std::string& parameter,
                                  const std::string& cause) {
    EXPECT_THAT([&] { coerce(written, only_parameter(parameter), {}); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_rejected(1.0, "int dim", R"(argument "dim" must be int, but is a float)");
  expect_rejected(None{}, "int dim", "but is null");
  expect_rejected(int64_t{1}, "int[] size", "must be int[], but is an integer");
  expect_rejected(ValueList{std::nullopt}, "Tensor[] tensors", "must be Tensor[]");
  expect_rejected(2.5, "Tensor other", "write a rank-0 tensor");
}

}  // namespace
}  // namespace opgauge::reference
