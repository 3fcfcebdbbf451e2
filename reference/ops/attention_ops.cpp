// Both attention ops, and the update of the key-value cache.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "cases/error.h"
#include "cases/limits.h"
#include "reference/ops/arrays.h"
#include "reference/ops/attention.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/operands.h"

namespace opgauge::reference {
namespace {

Shape with_matrix(Shape batch, int64_t rows, int64_t columns) {
  batch.insert(batch.end(), {rows, columns});
  return batch;
}

Shape without_matrix(const Shape& shape) { return {shape.begin(), shape.end() - 2}; }

void check_attention(const Call& call, std::string_view dropout, int64_t lowest_rank,
                     int64_t highest_rank) {
  expect_floating(call, "query");
  for (const std::string_view name : {"query", "key", "value"}) {
    expect_dtype(call, name, call.type("query").dtype);
    expect_rank(call, name, lowest_rank, highest_rank);
  }
  require(call.shape("query").back() == call.shape("key").back(),
          "query has a head size of {}, but key has {}", call.shape("query").back(),
          call.shape("key").back());
  require(call->real(dropout) == 0, "{} must be 0: a random result has no reference", dropout);
  require(!(call->has("attn_mask") && call->flag("is_causal")),
          "attn_mask and is_causal exclude each other");
}

void check_head_groups(int64_t query_heads, int64_t heads) {
  require(heads > 0 && query_heads % heads == 0,
          "the query's {} heads are no multiple of the {} heads of key or value", query_heads,
          heads);
}

/// `tensor` with each head, along dim -3, repeated until there are `heads`.
Tensor with_shared_heads(const Tensor& tensor, int64_t heads) {
  Shape shape = tensor.shape();
  const int64_t matrices = element_count(without_matrix(shape));
  const int64_t elements = element_count(std::span(shape).last(2));
  const int64_t repeats = heads / std::exchange(shape.end()[-3], heads);
  return broadcast_to(tensor.reshaped({matrices, 1, elements}), {matrices, repeats, elements})
      .reshaped(shape);
}

/// A bool mask says which keys are seen; any other is added to the scores.
template <class T>
Tensor additive_mask(const Call& call, const Shape& scores) {
  if (!call->has("attn_mask")) return {};
  Tensor mask = call.data_as<T>("attn_mask");
  if (call.type("attn_mask").dtype == DType::Bool) {
    for (T& seen : mask.elements<T>()) seen = seen != 0 ? 0 : -std::numeric_limits<T>::infinity();
  }
  return broadcast_to(mask, scores);
}

double attention_scale(const Call& call) {
  if (call->has("scale")) return call->real("scale");
  return 1 / std::sqrt(static_cast<double>(std::max<int64_t>(call.shape("query").back(), 1)));
}

/// The dims of key or value before its matrices, once its heads have been shared out.
Shape attended_batch(const Call& call, std::string_view name) {
  Shape batch = without_matrix(call.shape(name));
  if (call->flag("enable_gqa")) {
    const int64_t heads = call.shape("query").end()[-3];
    check_head_groups(heads, std::exchange(batch.back(), heads));
  }
  return batch;
}

OutputTypes sdpa_shape(const Call& call) {
  check_attention(call, "dropout_p", call->flag("enable_gqa") ? 3 : 2, kMaxRank);
  const TensorType& query = call.type("query");
  const int64_t queries = query.shape.end()[-2];
  const int64_t keys = call.shape("key").end()[-2];
  const Shape& value = call.shape("value");
  require(value.end()[-2] == keys, "there are {} keys, but {} values", keys, value.end()[-2]);
  const Shape scored = broadcast_shapes(without_matrix(query.shape), attended_batch(call, "key"));
  const Shape batch = broadcast_shapes(scored, attended_batch(call, "value"));
  check_shape(with_matrix(batch, keys, std::max(query.shape.back(), value.back())));
  if (call->has("attn_mask")) {
    const DType dtype = call.type("attn_mask").dtype;
    if (dtype != DType::Bool && dtype != DType::Float32)
      expect_dtype(call, "attn_mask", query.dtype);
    expect_broadcast_to(call, "attn_mask", with_matrix(scored, queries, keys));
    check_shape(with_matrix(batch, queries, keys));
  }
  return {{query.dtype, with_matrix(batch, queries, value.back())}};
}

template <class T>
Estimates sdpa_code(const Call& call) {
  const Shape batch = without_matrix(call.output().shape);
  const auto operand = [&](std::string_view name) {
    Tensor data = call.data_as<T>(name);
    if (call->flag("enable_gqa") && name != "query") {
      data = with_shared_heads(data, call.shape("query").end()[-3]);
    }
    return broadcast_to(data, with_matrix(batch, data.shape().end()[-2], data.shape().back()));
  };
  const Shape scores =
      with_matrix(batch, call.shape("query").end()[-2], call.shape("key").end()[-2]);
  Attention attention{operand("query"), operand("key"), operand("value"),
                      additive_mask<T>(call, scores), attention_scale(call)};
  if (call->flag("is_causal")) attention.causal_offset = 0;
  return {attend<T>(attention, call.precision())};
}

/// Rejects `length` positions from `start_pos` on, if they do not lie in a cache of `capacity`.
void check_cache_span(const Call& call, int64_t length, int64_t capacity) {
  const int64_t start = call->integer("start_pos");
  require(start >= 0 && start <= capacity - length,
          "{} positions from start_pos {} do not fit in a cache of {}", length, start, capacity);
}

/// Its tensors are [batch, position, head, head size].
OutputTypes cached_sdpa_shape(const Call& call) {
  check_attention(call, "drpout_p", 4, 4);
  const Shape& query = call.shape("query");
  const Shape& key = call.shape("key");
  expect_shape(call, "value", key);
  require(query[0] == key[0], "the batch sizes {} and {} differ", query[0], key[0]);
  check_head_groups(query[2], key[2]);
  check_shape({key[0], key[1], query[2], key[3]});
  expect_floating(call, "attn_mask");
  expect_shape(call, "attn_mask", {query[1], key[1]});
  if (call->has("attn_mask")) {
    check_shape({query[0], query[2], query[1], key[1]});
  } else {
    check_cache_span(call, query[1], key[1]);
  }
  return {call.type("query")};
}

template <class T>
Estimates cached_sdpa_code(const Call& call) {
  const Shape swap_heads = {0, 2, 1, 3};
  const Shape& query = call.shape("query");
  const int64_t start = call->integer("start_pos");
  // Without a mask, the part of the cache past the queries has not been written yet.
  const int64_t keys = call->has("attn_mask") ? call.shape("key")[1] : start + query[1];
  const auto cached = [&](std::string_view name) {
    const Tensor written = narrowed(call.data(name), 1, 0, keys).to(kDTypeOf<T>);
    return with_shared_heads(permuted(written, swap_heads), query[2]);
  };
  Attention attention{permuted(call.data_as<T>("query"), swap_heads), cached("key"),
                      cached("value"), additive_mask<T>(call, {query[0], query[2], query[1], keys}),
                      attention_scale(call)};
  if (call->flag("is_causal")) attention.causal_offset = start;
  // Unlike PyTorch, ExecuTorch does not define the result.
  attention.unseeing_bound = kAnyValue;
  const Estimate result = attend<T>(attention, call.precision());
  return {{permuted(result.value, swap_heads), permuted(result.bound, swap_heads)}};
}

OutputTypes update_cache_shape(const Call& call) {
  const TensorType& cache = call.type("cache");
  expect_rank(call, "cache", 4, 4);
  expect_rank(call, "value", 4, 4);
  expect_dtype(call, "value", cache.dtype);
  const int64_t length = call.shape("value")[1];
  expect_shape(call, "value", {cache.shape[0], length, cache.shape[2], cache.shape[3]});
  check_cache_span(call, length, cache.shape[1]);
  return {cache};
}

Estimates update_cache_code(const Call& call) {
  const Tensor value = call.data("value");
  const Tensor cache = call.data("cache");
  Tensor updated(cache.type());
  std::ranges::copy(cache.bytes(), updated.bytes().begin());
  const Shape& shape = cache.shape();
  const size_t position_bytes = shape[2] * shape[3] * size_of(cache.dtype());
  const size_t batch_bytes = value.shape()[1] * position_bytes;
  for (int64_t batch = 0; batch < shape[0]; ++batch) {
    const int64_t position = batch * shape[1] + call->integer("start_pos");
    std::ranges::copy(value.bytes().subspan(batch * batch_bytes, batch_bytes),
                      updated.bytes().subspan(position * position_bytes).begin());
  }
  return {{updated}};
}

}  // namespace

Ops attention_ops() {
  return {
      define("aten.scaled_dot_product_attention.default(Tensor query, Tensor key, Tensor value, "
             "Tensor? attn_mask=None, float dropout_p=0.0, bool is_causal=False, "
             "float? scale=None, bool enable_gqa=False)",
             sdpa_shape, []<class T>(T, const Call& call) { return sdpa_code<T>(call); }),
      define("llama.custom_sdpa.default(Tensor query, Tensor key, Tensor value, int start_pos, "
             "Tensor? attn_mask=None, float drpout_p=0.0, bool is_causal=False, float? scale=None)",
             cached_sdpa_shape,
             []<class T>(T, const Call& call) { return cached_sdpa_code<T>(call); }),
      define("llama.update_cache.default(Tensor value, Tensor cache, int start_pos)",
             update_cache_shape, [](auto, const Call& call) { return update_cache_code(call); }),
  };
}

}  // namespace opgauge::reference
