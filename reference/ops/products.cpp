// mm, bmm, addmm and linear.
#include "reference/ops/products.h"

#include "cases/error.h"
#include "cases/limits.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/gemm.h"
#include "reference/ops/operands.h"

namespace opgauge::reference {
namespace {

TensorType product_type(const Call& call, std::string_view left_name, int64_t rank) {
  const TensorType& left = call.type(left_name);
  expect_not_bool(call, left_name);
  expect_dtype(call, "mat2", left.dtype);
  expect_rank(call, left_name, rank, rank);
  expect_rank(call, "mat2", rank, rank);
  const Shape& right = call.shape("mat2");
  require(rank == 2 || left.shape[0] == right[0], "the batch sizes {} and {} differ", left.shape[0],
          right[0]);
  return {left.dtype, projected_shape(left.shape, right[rank - 2], right[rank - 1])};
}

OutputTypes addmm_shape(const Call& call) {
  const TensorType type = product_type(call, "mat1", 2);
  expect_dtype(call, "self", type.dtype);
  expect_broadcast_to(call, "self", type.shape);
  return {type};
}

/// `sum` times a Scalar argument, which integers take without its fraction.
Sum times_scalar(Sum sum, const Call& call, std::string_view name) {
  if (is_floating(call.output().dtype)) return sum.scale(call->real(name));
  return sum.scale(Tensor::of<int64_t>({}, {call->integer(name)}));
}

template <class T>
Estimates addmm_code(const Call& call) {
  // A factor of zero drops its operand, with any NaN in it.
  const auto unless_dropped = [&](std::string_view name, std::string_view factor) {
    const Tensor data = operand_of<T>(call, name);
    return call->real(factor) == 0 ? broadcast_to(scalar_of(0, data.dtype()), data.shape()) : data;
  };
  const Sum product = product_sum(unless_dropped("mat1", "alpha"), unless_dropped("mat2", "alpha"));
  const Sum addend = times_scalar(Sum(unless_dropped("self", "beta")), call, "beta");
  return {times_scalar(product, call, "alpha").add(addend).estimate(call)};
}

OutputTypes linear_shape(const Call& call) {
  const TensorType& input = call.type("input");
  expect_not_bool(call, "input");
  expect_rank(call, "input", 1, kMaxRank);
  expect_rank(call, "weight", 1, 2);
  expect_dtype(call, "weight", input.dtype);
  expect_dtype(call, "bias", input.dtype);
  const Shape& weight = call.shape("weight");
  Shape shape = projected_shape(input.shape, weight.back(), weight[0]);
  if (weight.size() == 1) shape.pop_back();
  expect_broadcast_to(call, "bias", shape);
  return {{input.dtype, shape}};
}

template <class T>
Estimates linear_code(const Call& call) {
  const Tensor weight = operand_of<T>(call, "weight");
  const bool is_vector = weight.shape().size() == 1;
  Sum sum =
      product_sum(operand_of<T>(call, "input"),
                  is_vector ? weight.reshaped({weight.count(), 1}) : permuted(weight, {1, 0}));
  if (call->has("bias")) {
    const Tensor bias = operand_of<T>(call, "bias");
    Shape shape = bias.shape();
    if (is_vector) shape.push_back(1);
    sum.add(Sum(bias.reshaped(shape)));
  }
  return {sum.estimate(call)};
}

}  // namespace

Tensor matrix_product(const Tensor& left, const Tensor& right) {
  Shape shape = left.shape();
  const int64_t batches = right.shape().size() == 3 ? shape[0] : 1;
  const int64_t rows =
      right.shape().size() == 3 ? shape[1] : element_count({shape.data(), shape.size() - 1});
  const Tensor stacked = left.reshaped({batches, rows, shape.back()});
  shape.back() = right.shape().back();
  Tensor product(left.dtype(), {batches, rows, shape.back()});
  visit_widened(left.dtype(), [&]<class T>(T) {
    for (int64_t batch = 0; batch < batches; ++batch) {
      multiply_matrices<T>(matrix_at<T>(stacked, batch), matrix_at<T>(right, batch),
                           writable_matrix_at<T>(product, batch));
    }
  });
  return product.reshaped(shape);
}

Sum product_sum(const Tensor& left, const Tensor& right) {
  return {matrix_product, left, right, left.shape().back()};
}

Shape projected_shape(const Shape& input, int64_t inputs, int64_t outputs) {
  if (input.back() != inputs) {
    reject("shape {} cannot be multiplied by a matrix whose inner size is {}", describe(input),
           inputs);
  }
  Shape shape = input;
  shape.back() = outputs;
  return shape;
}

Ops product_ops() {
  const auto of_rank = [](int64_t rank) {
    return [rank](const Call& call) { return OutputTypes{product_type(call, "self", rank)}; };
  };
  const auto product = []<class T>(T, const Call& call) -> Estimates {
    return {product_sum(operand_of<T>(call, "self"), operand_of<T>(call, "mat2")).estimate(call)};
  };
  return {
      define("aten.mm.default(Tensor self, Tensor mat2)", of_rank(2), product),
      define("aten.bmm.default(Tensor self, Tensor mat2)", of_rank(3), product),
      define("aten.addmm.default(Tensor self, Tensor mat1, Tensor mat2, Scalar beta=1, "
             "Scalar alpha=1)",
             addmm_shape, []<class T>(T, const Call& call) { return addmm_code<T>(call); }),
      define("aten.linear.default(Tensor input, Tensor weight, Tensor? bias=None)", linear_shape,
             []<class T>(T, const Call& call) { return linear_code<T>(call); }),
  };
}

}  // namespace opgauge::reference
