// Attention, as two products around a softmax, and rotary embedding.
#include <algorithm>
#include <cmath>
#include <optional>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/products.h"
#include "vulkan/builtin/ops/rows.h"

namespace opgauge::builtin {
namespace {

struct Attention {
  /// Each is [..., heads, tokens, features].
  View query;
  View key;
  View value;

  /// Whether several heads of the query may share one of the key and of the value.
  bool grouped = false;

  /// The position of the first query among the keys.
  int64_t start = 0;
};

/// left @ right into `output`, or into a new tensor, where each matrix of `right` may serve several
/// heads of `left`.
ValueId multiply_heads(Plan& plan, Product product, bool grouped, Operand output) {
  const int64_t heads = grouped ? product.left.size(-3) : 0;
  const bool shares = grouped && product.right.size(-3) != heads;
  if (shares) {
    const int64_t share = heads / product.right.size(-3);
    product.left = product.left.split(-3, share);
    product.right = product.right.repeated(-2, 1);
  }
  Shape shape = product.shape();
  if (shares) {
    shape.erase(shape.end() - 3);
    shape.rbegin()[2] = heads;
  }
  return multiply(plan, product, output ? *output : plan.scratch(DType::Float32, shape));
}

ValueId mask_scores(const Call& call, ValueId scores, int64_t start) {
  const Operand mask = call.optional("attn_mask");
  const bool causal = call.node.flag("is_causal");
  if (!mask && !causal) return scores;
  const View view = call.plan.view(scores);
  return call.plan.add({.kernel = "attention_mask",
                        .output = call.plan.scratch(DType::Float32, view.shape),
                        .inputs = {scores, mask},
                        .walk = Walk(view.shape, {call.plan.view(mask.value_or(scores))}),
                        .parameters = {Divisor(view.size(-1)), Divisor(view.size(-2)),
                                       causal ? start : view.size(-1)}});
}

ValueId attend(const Call& call, const Attention& attention, Operand output) {
  Plan& plan = call.plan;
  const auto features = static_cast<double>(std::max<int64_t>(attention.query.size(-1), 1));
  const double scale = call.node.has("scale") ? call.node.real("scale") : 1 / std::sqrt(features);
  const Product scoring{attention.query, attention.key.transposed(-2, -1), {}, scale};
  const ValueId scores =
      mask_scores(call, multiply_heads(plan, scoring, attention.grouped, {}), attention.start);
  const Shape shape = plan.shape(scores);
  const ValueId weights = softmax(plan, "attention", scores, std::ssize(shape) - 1,
                                  plan.scratch(DType::Float32, shape));
  return multiply_heads(plan, {plan.view(weights), attention.value}, attention.grouped, output);
}

void lower_attention(const Call& call) {
  attend(call,
         {call.view("query"), call.view("key"), call.view("value"), call.node.flag("enable_gqa")},
         call.output());
}

/// Tensors are [batch, tokens, heads, features], and the keys and values are caches.
void lower_cached_attention(const Call& call) {
  const View query = call.view("query").transposed(1, 2);
  const int64_t start = call.node.integer("start_pos");
  // Without a mask, what lies past the queries has not been written yet and must not be read.
  const int64_t filled = call.node.has("attn_mask") ? call.shape("key")[1] : start + query.size(2);
  const auto cache = [&](std::string_view name) {
    return call.view(name).sliced(1, 0, filled).transposed(1, 2);
  };
  const ValueId heads = attend(call, {query, cache("key"), cache("value"), true, start}, {});
  copy(call.plan, call.plan.view(heads).transposed(1, 2), call.output());
}

void rotate(const Call& call, std::string_view name, ValueId output) {
  const View input = call.view(name);
  const View cosines = call.view("freqs_cos");
  // A table of [tokens, pairs] serves every head.
  const View angles = cosines.rank() == 2 ? cosines.repeated(1, 1) : cosines;
  call.plan.add({.kernel = "rotary",
                 .output = output,
                 .inputs = {input.value, cosines.value, call.node.value("freqs_sin")},
                 .walk = Walk(input.split(-1, 2).shape, {angles.repeated(3, 1)})});
}

void lower_rotary_embedding(const Call& call) {
  rotate(call, "xq", call.output(0));
  rotate(call, "xk", call.output(1));
}

}  // namespace

Lowerings attention_lowerings() {
  return {
      {"aten.scaled_dot_product_attention.default", lower_attention},
      {"llama.custom_sdpa.default", lower_cached_attention},
      {"et_vk.apply_rotary_emb.default", lower_rotary_embedding},
  };
}

}  // namespace opgauge::builtin
