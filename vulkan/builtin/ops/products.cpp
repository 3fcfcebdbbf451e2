#include "vulkan/builtin/ops/products.h"

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/tiles.h"

namespace opgauge::builtin {
namespace {

Shape with_matrix(Shape shape, int64_t rows, int64_t columns) {
  shape.rbegin()[1] = rows;
  shape.back() = columns;
  return shape;
}

ValueId multiply_large(Plan& plan, const Product& product, const Parameters& scales,
                       ValueId output) {
  const Shape shape = product.shape();
  const auto [rows, columns] = plane_of(shape);
  const int64_t depth = product.left.size(-1);
  const int64_t batch_rank = std::ssize(shape) - 2;
  View sums = multiply_in_tiles(plan, product.left.broadcast_to(with_matrix(shape, rows, depth)),
                                product.right.broadcast_to(with_matrix(shape, depth, columns)),
                                count_between(shape, 0, batch_rank), {{1, rows}, {1, rows}});
  for (int64_t dim = batch_rank - 1; dim > 0; --dim) sums = sums.split(0, shape[dim]);
  return finish_tiles(plan, sums, product.bias, scales, output);
}

Lowering product_of(std::string_view left, std::string_view right) {
  return [left, right](const Call& call) {
    multiply(call.plan, {call.view(left), call.view(right)}, call.output());
  };
}

void lower_addmm(const Call& call) {
  Product product{call.view("mat1"), call.view("mat2"), call.view("self"),
                  call.node.argument("alpha"), call.node.argument("beta")};
  // A factor of zero drops its term, with any NaN in it.
  if (call.node.real("beta") == 0) product.bias.reset();
  if (call.node.real("alpha") == 0 || product.left.size(1) == 0) {
    product.left = product.left.sliced(1, 0, 0);
    product.alpha = int64_t{0};
  }
  multiply(call.plan, product, call.output());
}

void lower_linear(const Call& call) {
  linear(call.plan, call.node.value("input"), call.node.value("weight"), call.optional("bias"),
         call.output());
}

}  // namespace

Shape Product::shape() const {
  return broadcast_shapes(with_matrix(left.shape, left.size(-2), 1),
                          with_matrix(right.shape, 1, right.size(-1)));
}

ValueId multiply(Plan& plan, const Product& product, ValueId output) {
  if (plan.count(output) == 0) return output;
  const Domain domain = domain_of(plan.dtype(output));
  const Shape shape = product.shape();
  const auto [rows, columns] = plane_of(shape);
  const int64_t depth = product.left.size(-1);
  Parameters parameters = {number_in(domain, product.alpha), number_in(domain, product.beta)};
  if (domain == Domain::Real &&
      is_worth_tiling(element_count(shape) / (rows * columns), rows, depth, columns)) {
    return multiply_large(plan, product, parameters, output);
  }

  parameters.append({depth, product.left.strides.back(), product.right.strides.rbegin()[1]});
  const View row_starts = product.left.sliced(-1, 0, 1);
  const View column_starts = product.right.sliced(-2, 0, 1);
  return plan.add(
      {.kernel = "product",
       .domain = domain,
       .output = output,
       .inputs = {product.left.value, product.right.value,
                  product.bias ? Operand(product.bias->value) : std::nullopt},
       .walk = Walk(shape, {row_starts, column_starts, product.bias.value_or(row_starts)}),
       .parameters = parameters,
       .iterations = 4 * depth + 64});
}

ValueId linear(Plan& plan, ValueId input, ValueId weight, Operand bias, ValueId output) {
  const View rows = plan.view(input);
  const View weights = plan.view(weight);
  const int64_t depth = rows.size(-1);
  const int64_t count = count_between(rows.shape, 0, rows.rank() - 1);
  const int64_t columns = count_between(weights.shape, 0, weights.rank() - 1);
  Product product{View(input, {count, depth}), View(weight, {columns, depth}).transposed(0, 1)};
  if (bias && (plan.count(*bias) == 1 || plan.shape(*bias) == Shape{columns})) {
    product.bias = View(*bias, {plan.count(*bias)});
  } else if (bias) {
    // The rows are folded into one dim, so a bias that varies with them is spread out first.
    const Shape shape = plan.shape(output);
    const ValueId spread = plan.scratch(plan.dtype(*bias), shape);
    product.bias = View(copy(plan, plan.view(*bias).broadcast_to(shape), spread), {count, columns});
  }
  return multiply(plan, product, output);
}

Lowerings product_lowerings() {
  return {
      {"aten.mm.default", product_of("self", "mat2")},
      {"aten.bmm.default", product_of("self", "mat2")},
      {"aten.addmm.default", lower_addmm},
      {"aten.linear.default", lower_linear},
  };
}

}  // namespace opgauge::builtin
