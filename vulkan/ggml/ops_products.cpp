// Matrix products and attention, at ggml's default precision.
#include <algorithm>
#include <cmath>

#include "vulkan/ggml/lowering.h"

namespace opgauge::ggml {
namespace {

/// [..., M, K] by [..., N, K] gives [..., M, N], in float32. `weights` may have fewer batches.
Array times_transposed(const Array& rows, const Array& weights) {
  Shape shape = rows.shape();
  shape.back() = weights.size(-2);
  return weights.into(shape, ggml_mul_mat, rows.tensor());
}

/// The argument with its last two dims swapped. Where a node has just swapped them, as exported
/// models do for weights, it is that node's input.
Array transposed(const Call& call, std::string_view name) {
  const std::optional<Call> permute = call.producer(name);
  if (permute && (*permute)->op.starts_with("aten.permute")) {
    const IntList& dims = (*permute)->integers("dims");
    if (dims == IntList{1, 0} || dims == IntList{0, 2, 1}) return permute->number("self");
  }
  return call.number(name).moved(-1, -2);
}

Array product(const Call& call, std::string_view left) {
  const Array rows = call.number(left);
  return times_transposed(rows, transposed(call, "mat2"));
}

Array add_product(const Call& call) {
  const Array scaled = product(call, "mat1").scaled(call->real("alpha"));
  const double beta = call->real("beta");
  return beta == 0 ? scaled : broadcast(ggml_add, scaled, call.number("self").scaled(beta));
}

Array linear(const Call& call) {
  const Array input = call.number("input");
  const Array weight = call.number("weight");
  const int64_t depth = input.size(-1);
  const Array result =
      times_transposed(input.reshaped({element_count(input.shape()) / depth, depth}),
                       weight.reshaped({element_count(weight.shape()) / depth, depth}))
          .reshaped(call.output().shape);
  return call->has("bias") ? broadcast(ggml_add, result, call.number("bias")) : result;
}

/// Each is [batch, heads, tokens, features].
struct Attention {
  Array query;
  Array key;
  Array value;
};

Array with_four_dims(const Array& x) {
  const int64_t* extents = x.tensor()->ne;
  return x.reshaped({extents[3], extents[2], extents[1], extents[0]});
}

/// What is added to the scores, with a row for each query. Query `i` is at position `past + i`.
Array attention_mask(const Call& call, const Attention& heads, int64_t past) {
  const Shape plane = {heads.query.size(2), heads.key.size(2)};
  if (!call->has("attn_mask") && !call->flag("is_causal")) return {};
  Array mask = Array::filled(call.context(), plane, 0);
  if (call->flag("is_causal")) mask = mask.apply(ggml_diag_mask_inf, static_cast<int>(past));
  if (!call->has("attn_mask")) return mask;

  const Array given = call.number("attn_mask");
  need(given.rank() <= GGML_MAX_DIMS, "ggml has four dims");
  return broadcast(ggml_add, mask, given);
}

/// Flash attention takes float16 masks and head sizes that are multiples of 8. The rest goes
/// through two products and a softmax, as in llama.cpp. Gives [batch, heads, tokens, features].
Array attend(const Call& call, const Attention& heads, int64_t past) {
  const auto& [query, key, value] = heads;
  need(query.size(0) == key.size(0) && query.size(1) % key.size(1) == 0 &&
           key.size(0) == value.size(0) && key.size(1) == value.size(1),
       "ggml's attention shares keys only among heads");
  const auto scale =
      static_cast<float>(call->has("scale") ? call->real("scale") : 1 / std::sqrt(query.size(3)));
  const Array mask = attention_mask(call, heads, past);

  if (key.type() == GGML_TYPE_F16 && key.size(3) % 8 == 0 && value.size(3) % 8 == 0) {
    const Array result =
        query.widened().into({query.size(0), query.size(2), query.size(1), value.size(3)},
                             ggml_flash_attn_ext, key.tensor(), value.tensor(),
                             mask.tensor() ? mask.as(GGML_TYPE_F16).tensor() : nullptr, scale,
                             /*max_bias=*/0.0F, /*logit_softcap=*/0.0F);
    ggml_flash_attn_ext_set_prec(result.tensor(), GGML_PREC_F32);
    return result.moved(1, 2);
  }
  const Array scores = times_transposed(query.widened(), key);
  ggml_mul_mat_set_prec(scores.tensor(), GGML_PREC_F32);
  const Array weights = scores.apply(ggml_soft_max_ext, mask.tensor(), scale, /*max_bias=*/0.0F);
  return times_transposed(weights, value.moved(3, 2));
}

Array scaled_dot_product_attention(const Call& call) {
  const auto operand = [&](std::string_view name) { return with_four_dims(call.number(name)); };
  need(call.output().rank() <= GGML_MAX_DIMS, "ggml has four dims");
  return attend(call, {operand("query"), operand("key"), operand("value")}, 0);
}

/// Tokens come before heads here, and the caches hold more tokens than are in use.
Array cached_attention(const Call& call) {
  const Array query = call.number("query").moved(1, 2);
  const int64_t past = call->integer("start_pos");
  need(call->flag("is_causal") && !call->has("attn_mask"), "only causal attention uses a cache");
  const auto cached = [&](std::string_view name) {
    return call.number(name).sliced(1, 0, past + query.size(2)).moved(1, 2);
  };
  return attend(call, {query, cached("key"), cached("value")}, past).moved(1, 2);
}

}  // namespace

void add_product_operators(Operators& table) {
  table["aten.mm.default"] =
      table["aten.bmm.default"] = [](const Call& call) { return product(call, "self"); };
  table["aten.addmm.default"] = add_product;
  table["aten.linear.default"] = linear;
  table["aten.scaled_dot_product_attention.default"] = scaled_dot_product_attention;
  table["llama.custom_sdpa.default"] = cached_attention;
}

}  // namespace opgauge::ggml
