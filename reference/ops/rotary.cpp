// The rotary position embedding.
#include "cases/error.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"
#include "reference/ops/sum.h"

namespace opgauge::reference {
namespace {

/// xq and xk are [batch, position, head, head size]. There is an angle for each position and pair
/// of elements, and perhaps for each head.
OutputTypes rotary_shapes(const Call& call) {
  for (const std::string_view name : {"xq", "xk"}) {
    expect_floating(call, name);
    expect_rank(call, name, 4, 4);
    const Shape& x = call.shape(name);
    require(x[3] % 2 == 0, "the head size of {} must be even, but is {}", name, x[3]);
    for (const std::string_view table : {"freqs_cos", "freqs_sin"}) {
      expect_floating(call, table);
      const bool by_head = call.type(table).rank() == 3;
      expect_shape(call, table, by_head ? Shape{x[1], x[2], x[3] / 2} : Shape{x[1], x[3] / 2});
    }
  }
  return {call.type("xq"), call.type("xk")};
}

/// Turns each pair (a, b) into (a, b) cos + (-b, a) sin.
template <class T>
Sum rotated_pairs(const Call& call, std::string_view name) {
  const Shape& x = call.shape(name);
  const Tensor pairs = call.data_as<T>(name).reshaped({x[0], x[1], x[2], x[3] / 2, 2});
  Tensor turned(pairs.type());
  for (int64_t i = 0; i < pairs.count(); i += 2) {
    turned.elements<T>()[i] = -pairs.elements<T>()[i + 1];
    turned.elements<T>()[i + 1] = pairs.elements<T>()[i];
  }
  const auto table = [&](std::string_view table_name) {
    const int64_t heads = call.type(table_name).rank() == 3 ? x[2] : 1;
    return call.data_as<T>(table_name).reshaped({x[1], heads, x[3] / 2, 1});
  };
  return Sum(pairs).scale(table("freqs_cos")).add(Sum(turned).scale(table("freqs_sin")));
}

}  // namespace

Ops rotary_ops() {
  return {
      define("et_vk.apply_rotary_emb.default(Tensor xq, Tensor xk, Tensor freqs_cos, "
             "Tensor freqs_sin)",
             rotary_shapes,
             []<class T>(T, const Call& call) -> Estimates {
               return {rotated_pairs<T>(call, "xq").estimate(call, 0),
                       rotated_pairs<T>(call, "xk").estimate(call, 1)};
             }),
  };
}

}  // namespace opgauge::reference
