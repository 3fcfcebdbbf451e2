// Reductions, softmax and norms. ggml works along its innermost dim, so other dims are moved there.
#include <algorithm>
#include <numeric>

#include "vulkan/ggml/lowering.h"

namespace opgauge::ggml {
namespace {

/// [kept, reduced], for the reduction over the argument `dim`.
Array reduction_rows(const Call& call) {
  const Array self = call.number32("self");
  Shape reduced = call->has("dim") ? call->integers("dim") : Shape();
  if (reduced.empty() || self.rank() == 0) return self.reshaped({1, element_count(self.shape())});

  for (int64_t& dim : reduced) dim = positive_dim(dim, self.rank());
  Shape order(self.rank());
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(),
                        [&](int64_t dim) { return std::ranges::count(reduced, dim) == 0; });
  const int64_t kept = call.output().count();
  return self.permuted(order).reshaped({kept, element_count(self.shape()) / kept});
}

/// A `dtype` argument converts the input first.
Array converted(const Call& call, const Array& input) {
  return call->has("dtype") && call->dtype("dtype") != call.type("self").dtype
             ? input.as(type_of(call->dtype("dtype"))).widened()
             : input;
}

Array row_sums(const Array& rows) { return rows.into({rows.size(0), 1}, ggml_sum_rows); }
Array row_means(const Array& rows) { return rows.into({rows.size(0), 1}, ggml_mean); }

Array squared_deviations(const Array& rows) {
  return broadcast(ggml_sub, rows, row_means(rows)).apply(ggml_sqr);
}

Array variance(const Call& call) {
  const Array rows = reduction_rows(call);
  const int64_t freedom = rows.size(1) - (call->flag("unbiased") ? 1 : 0);
  return row_sums(squared_deviations(rows)).scaled(1 / static_cast<double>(freedom));
}

/// Pooling is ggml's only maximum.
Array row_maxima(const Array& rows) {
  need(rows.size(1) <= 1 << 24, "ggml computes a pool's size in float32");
  const auto width = static_cast<int>(rows.size(1));
  return rows.reshaped({rows.size(0), 1, width})
      .into({rows.size(0)}, ggml_pool_2d, GGML_OP_POOL_MAX, width, 1, width, 1, 0.0F, 0.0F);
}

Array position_of_largest(const Call& call, bool negate) {
  need(is_floating(call.type("self").dtype), "ggml_argmax takes only floats");
  Array self = call.data("self").widened();
  if (negate) self = self.apply(ggml_neg);
  if (call->has("dim")) self = self.moved(call->integer("dim"), -1);
  const int64_t kept = call.output().count();
  return self.reshaped({kept, element_count(self.shape()) / kept}).into({kept}, ggml_argmax);
}

Array cumulative_sum(const Call& call) {
  const int64_t dim = call->integer("dim");
  return converted(call, call.number32("self")).moved(dim, -1).apply(ggml_cumsum).moved(-1, dim);
}

/// `softmax(mask + alpha * scores)` along the last dim is one node in ggml.
std::optional<Array> masked_softmax(const Call& call) {
  const std::optional<Call> sum = call.producer("self");
  if (!sum || (*sum)->op != "aten.add.Tensor" || sum->output().dtype != DType::Float32) {
    return std::nullopt;
  }
  const Array mask = sum->number("self");
  const Array scores = sum->number32("other");
  const bool fits = scores.shape() == call.output().shape && scores.rank() <= GGML_MAX_DIMS &&
                    positive_dim(call->integer("dim"), scores.rank()) == scores.rank() - 1 &&
                    std::equal(mask.tensor()->ne, mask.tensor()->ne + 2, scores.tensor()->ne);
  if (!fits) return std::nullopt;
  return scores.apply(ggml_soft_max_ext, mask.tensor(), static_cast<float>((*sum)->real("alpha")),
                      /*max_bias=*/0.0F);
}

Array softmax(const Call& call) {
  if (const std::optional<Array> fused = masked_softmax(call)) return *fused;
  const int64_t dim = call->integer("dim");
  return call.number32("self").moved(dim, -1).apply(ggml_soft_max).moved(-1, dim);
}

float epsilon(const Call& call) { return static_cast<float>(call->real("eps")); }

Array standard_deviation(const Array& variances, float eps) {
  return variances.apply(ggml_scale_bias, 1.0F, eps).apply(ggml_sqrt);
}

/// Applies the argument `name`, if it is given, under `shape`.
Array combined(const Call& call, BinaryFunction function, const Array& x, std::string_view name,
               const Shape& shape) {
  return call->has(name) ? broadcast(function, x, call.number(name).reshaped(shape)) : x;
}

Array affine(const Call& call, const Array& x, const Shape& shape) {
  return combined(call, ggml_add, combined(call, ggml_mul, x, "weight", shape), "bias", shape);
}

/// ggml's norms do not give their statistics, so other nodes compute those.
Results with_statistics(const Array& normalized, const Array& rows, float eps) {
  const Array deviation = standard_deviation(row_means(squared_deviations(rows)), eps);
  const Array ones = Array::filled(rows.context(), deviation.shape(), 1);
  return {normalized, row_means(rows), broadcast(ggml_div, ones, deviation)};
}

Array normalized_rows(const Call& call) {
  const int64_t width = element_count(call->integers("normalized_shape"));
  return call.number32("input").reshaped({call.output().count() / width, width});
}

Results layer_norm(const Call& call) {
  need(call.output().count() > 0, "ggml cannot bind an empty operand");
  const Array rows = normalized_rows(call);
  return with_statistics(affine(call, rows.apply(ggml_norm, epsilon(call)), {rows.size(1)}), rows,
                         epsilon(call));
}

Results group_norm(const Call& call) {
  const Array input = call.number32("input");
  const int64_t batch = call->integer("N");
  const int64_t groups = call->integer("group");
  const int64_t channels = call->integer("C");
  const int64_t plane = call->integer("HxW");
  const Array normalized = input.reshaped({batch, channels, 1, plane})
                               .apply(ggml_group_norm, static_cast<int>(groups), epsilon(call));
  return with_statistics(affine(call, normalized, {channels, 1, 1}),
                         input.reshaped({batch * groups, channels / groups * plane}),
                         epsilon(call));
}

Array batch_norm(const Call& call) {
  const Array input = call.number32("input").around(1);
  const Shape channels = {input.size(1), 1};
  const Array deviation = standard_deviation(call.number32("running_var"), epsilon(call));
  const Array centred = combined(call, ggml_sub, input, "running_mean", channels);
  return affine(call, broadcast(ggml_div, centred, deviation.reshaped(channels)), channels);
}

/// A float32 weight lets ggml fuse the product into the norm.
Array weighted_rms_norm(const Call& call, const Array& rows, float eps) {
  Array normalized = rows.apply(ggml_rms_norm, eps);
  if (!call->has("weight")) return normalized;
  const Array weight = call.number32("weight");
  return broadcast(ggml_mul, normalized,
                   call->op == "aten.rms_norm.default" ? weight.reshaped({rows.size(-1)}) : weight);
}

Array rms_norm(const Call& call) {
  constexpr float kDefaultEpsilon = 0x1p-23F;
  return weighted_rms_norm(call, normalized_rows(call),
                           call->has("eps") ? epsilon(call) : kDefaultEpsilon);
}

}  // namespace

void add_row_operators(Operators& table) {
  table["aten.sum.dim_IntList"] = [](const Call& call) {
    return row_sums(converted(call, reduction_rows(call)));
  };
  table["aten.mean.dim"] = [](const Call& call) {
    return row_means(converted(call, reduction_rows(call)));
  };
  table["aten.amax.default"] = [](const Call& call) { return row_maxima(reduction_rows(call)); };
  table["aten.amin.default"] = [](const Call& call) {
    return row_maxima(reduction_rows(call).apply(ggml_neg)).apply(ggml_neg);
  };
  table["aten.argmax.default"] = [](const Call& call) { return position_of_largest(call, false); };
  table["aten.argmin.default"] = [](const Call& call) { return position_of_largest(call, true); };
  table["aten.var.dim"] = variance;
  table["aten.cumsum.default"] = cumulative_sum;
  table["aten._softmax.default"] = softmax;
  table["aten.native_layer_norm.default"] = layer_norm;
  table["aten.native_group_norm.default"] = group_norm;
  table["aten._native_batch_norm_legit_no_training.default"] = batch_norm;
  table["aten.rms_norm.default"] = rms_norm;
  table["et_vk.rms_norm.default"] = [](const Call& call) {
    return weighted_rms_norm(call, call.number32("x"), epsilon(call));
  };
}

}  // namespace opgauge::ggml
