// Comparisons, logic, and choosing between two operands. All are exact.
#include <cmath>
#include <functional>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/pointwise.h"

namespace opgauge::reference {
namespace {

/// `other` is a tensor or a `Scalar`. Either is cast to the common dtype first, so a float16 0.1
/// equals 0.1, and an int8 44 equals 300.
template <class Formula>
auto of_two_operands(Formula formula) {
  return [formula]<class T>(T, const Call& call) {
    const bool scalar = !std::holds_alternative<ValueId>(call->argument("other"));
    const DType tensors = result_type(call, call->inputs());
    const DType common = scalar ? with_scalar(tensors, call, "other") : tensors;
    return computing_in<T>(common, [&]<class V>(V) {
      const Tensor other = scalar ? broadcast_to(scalar_in(common, call, "other").to(kDTypeOf<V>),
                                                 call.output().shape)
                                  : operand(call, "other", common, kDTypeOf<V>);
      return exactly<V>(call, formula, operand(call, "self", common, kDTypeOf<V>), other);
    });
  };
}

template <class Formula>
Op predicate(std::string_view schema, Formula formula) {
  return pointwise(schema, typed<gives_bool>, of_two_operands(formula));
}

template <class Formula>
Op bitwise(std::string_view schema, Formula formula) {
  return pointwise(schema, typed<no_floats>, [formula](auto, const Call& call) {
    return exactly<int64_t>(call, formula, operand<int64_t>(call, "self"),
                            operand<int64_t>(call, "other"));
  });
}

constexpr auto kBitwiseNot = [](auto, const Call& call) {
  const int64_t all_bits = call.output().dtype == DType::Bool ? 1 : -1;
  return exactly<int64_t>(
      call, [=](int64_t x) { return x ^ all_bits; }, operand<int64_t>(call, "self"));
};

TensorType where_type(const Call& call) {
  const TensorType& condition = call.type("condition");
  require(condition.dtype == DType::Bool || condition.dtype == DType::UInt8,
          "condition must be bool, but is {}", name_of(condition.dtype));
  const Shape values = broadcast_shapes(call.shape("self"), call.shape("other"));
  return {result_type(call, {call->value("self"), call->value("other")}),
          broadcast_shapes(condition.shape, values)};
}

constexpr auto kWhere = []<class T>(T, const Call& call) {
  return computing_in<T>(call.output().dtype, [&]<class V>(V) {
    return exactly<V>(
        call, [](V condition, V a, V b) { return condition != 0 ? a : b; },
        operand(call, "condition", DType::Bool, kDTypeOf<V>), operand<V>(call, "self"),
        operand<V>(call, "other"));
  });
};

}  // namespace

Ops comparison_ops() {
  return {
      predicate("aten.eq.Tensor(Tensor self, Tensor other)", std::equal_to()),
      predicate("aten.ne.Tensor(Tensor self, Tensor other)", std::not_equal_to()),
      predicate("aten.lt.Tensor(Tensor self, Tensor other)", std::less()),
      predicate("aten.le.Tensor(Tensor self, Tensor other)", std::less_equal()),
      predicate("aten.gt.Tensor(Tensor self, Tensor other)", std::greater()),
      predicate("aten.ge.Tensor(Tensor self, Tensor other)", std::greater_equal()),
      predicate("aten.eq.Scalar(Tensor self, Scalar other)", std::equal_to()),
      predicate("aten.ne.Scalar(Tensor self, Scalar other)", std::not_equal_to()),
      predicate("aten.lt.Scalar(Tensor self, Scalar other)", std::less()),
      predicate("aten.le.Scalar(Tensor self, Scalar other)", std::less_equal()),
      predicate("aten.gt.Scalar(Tensor self, Scalar other)", std::greater()),
      predicate("aten.ge.Scalar(Tensor self, Scalar other)", std::greater_equal()),
      predicate("aten.logical_and.default(Tensor self, Tensor other)", std::logical_and()),
      predicate("aten.logical_or.default(Tensor self, Tensor other)", std::logical_or()),
      exact_function<gives_bool>("aten.logical_not.default(Tensor self)", std::logical_not()),
      bitwise("aten.bitwise_and.Tensor(Tensor self, Tensor other)", std::bit_and()),
      bitwise("aten.bitwise_or.Tensor(Tensor self, Tensor other)", std::bit_or()),
      pointwise("aten.bitwise_not.default(Tensor self)", typed<no_floats>, kBitwiseNot),
      pointwise("aten.minimum.default(Tensor self, Tensor other)", typed<any_dtype>,
                of_two_operands([](auto a, auto b) { return a < b || std::isnan(a) ? a : b; })),
      pointwise("aten.maximum.default(Tensor self, Tensor other)", typed<any_dtype>,
                of_two_operands([](auto a, auto b) { return a > b || std::isnan(a) ? a : b; })),
      pointwise("aten.where.self(Tensor condition, Tensor self, Tensor other)", where_type, kWhere),
  };
}

}  // namespace opgauge::reference
