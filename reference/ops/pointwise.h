// What the pointwise families share: promotion, broadcasting and the loop over the elements. An op
// adds its schema, its formula and its bound. docs/bounds-pointwise.md derives the bounds.
//
// A formula takes `T`, or int64 where the op computes in an integer dtype or bool. A bound takes
// the operands, the result and the Precision, all as floats, and gives an absolute error.
#pragma once

#include <string_view>
#include <type_traits>

#include "reference/op.h"
#include "reference/ops/arrays.h"
#include "reference/ops/promotion.h"

namespace opgauge::reference {

/// Gives the result's dtype for the operands' common one, or rejects it.
using DTypeRule = DType (*)(DType);

DType any_dtype(DType common);
DType floats_only(DType common);
DType no_floats(DType common);
DType no_bools(DType common);
DType integers_to_float(DType common);
DType gives_bool(DType common);

/// The type of the result when all the call's tensors are promoted and broadcast.
TensorType broadcast_type(const Call& call, DTypeRule rule);

/// A tensor argument cast to `common` as PyTorch casts it, then to `computed_in`, and broadcast.
/// The arbiter skips the first cast for a floating result: a kernel need not round its operands.
Tensor operand(const Call& call, std::string_view name, DType common, DType computed_in);

template <class V>
Tensor operand(const Call& call, std::string_view name) {
  return operand(call, name, call.output().dtype, kDTypeOf<V>);
}

/// A `Scalar` argument, rounded or wrapped into `dtype`.
template <class V>
V scalar_as(DType dtype, const Call& call, std::string_view name) {
  const Tensor scalar = scalar_in(dtype, call, name).to(kDTypeOf<V>);
  return scalar.elements<V>()[0];
}

/// Calls `code` with a zero of the type that computes in `dtype`.
template <class T, class Code>
Estimates computing_in(DType dtype, Code code) {
  return is_floating(dtype) ? code(T{}) : code(int64_t{});
}

/// `formula` of the elements at each position of tensors of one shape, whose dtype is `V`'s.
template <class V, class Formula, class... Others>
Tensor map_elements(Formula formula, const Tensor& first, const Others&... others) {
  const auto element = [formula, head = first.elements<V>().data(),
                        ... rest = others.template elements<V>().data()](Eigen::Index i) {
    return formula(head[i], rest[i]...);
  };
  using Result = decltype(element(0));
  Tensor result(kDTypeOf<Result>, first.shape());
  writable_array<Result>(result) = Array<Result>::NullaryExpr(first.count(), element);
  return result;
}

/// A result that must be matched. An integer one wraps into the output's dtype.
Estimates exact_result(const Call& call, const Tensor& value);

template <class V, class Formula, class... Operands>
Estimates exactly(const Call& call, Formula formula, const Operands&... operands) {
  return exact_result(call, map_elements<V>(formula, operands...));
}

template <class T, class Formula, class Bound, class... Operands>
Estimates within(const Call& call, Formula formula, Bound bound, const Operands&... operands) {
  const Tensor value = map_elements<T>(formula, operands...);
  const auto error = [bound, precision = call.precision()](auto... numbers) -> float {
    return bound(numbers..., precision);
  };
  return {{value,
           map_elements<float>(error, operands.to(DType::Float32)..., value.to(DType::Float32))}};
}

/// `define`, for a pointwise op whose shape rule gives one type.
template <class Code>
Op pointwise(std::string_view schema, TensorType (*type_rule)(const Call&), Code code) {
  Op op = define(
      schema, [type_rule](const Call& call) -> OutputTypes { return {type_rule(call)}; }, code);
  op.pointwise = true;
  return op;
}

/// The shape rule of an op that checks no more than dtypes.
template <DTypeRule rule>
TensorType typed(const Call& call) {
  return broadcast_type(call, rule);
}

/// A function of `self` with a floating result.
template <DTypeRule rule = integers_to_float, class Formula, class Bound>
Op real_function(std::string_view schema, Formula formula, Bound bound) {
  return pointwise(schema, typed<rule>, [=]<class T>(T, const Call& call) {
    return within<T>(call, formula, bound, operand<T>(call, "self"));
  });
}

/// An exact function of `self`, whose formula takes integers too.
template <DTypeRule rule, class Formula>
Op exact_function(std::string_view schema, Formula formula) {
  return pointwise(schema, typed<rule>, [=]<class T>(T, const Call& call) {
    const DType dtype = call.type("self").dtype;
    return computing_in<T>(dtype, [&]<class V>(V) {
      return exactly<V>(call, formula, operand(call, "self", dtype, kDTypeOf<V>));
    });
  });
}

/// Integer arithmetic that wraps around, which on int64 itself would be undefined.
constexpr int64_t wrapping_add(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}

constexpr int64_t wrapping_multiply(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

template <class V>
constexpr V negated(V x) {
  if constexpr (std::is_integral_v<V>) {
    return wrapping_multiply(x, -1);
  } else {
    return -x;
  }
}

/// The second operand of a product or quotient. PyTorch does not round a single one to float16.
Tensor scaling_operand(const Call& call, DType computed_in);

}  // namespace opgauge::reference
