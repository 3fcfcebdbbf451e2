// Copies, views, casts and indexing.
#include <algorithm>
#include <array>

#include "vulkan/ggml/lowering.h"

namespace opgauge::ggml {
namespace {

Array self_itself(const Call& call) { return call.data("self"); }

Array permute(const Call& call) {
  const Array self = call.data("self");
  Shape order = call->integers("dims");
  for (int64_t& dim : order) dim = positive_dim(dim, self.rank());
  return self.permuted(order);
}

Array select_index(const Call& call) {
  const Array self = call.data("self");
  const int64_t dim = call->integer("dim");
  return self.sliced(dim, positive_dim(call->integer("index"), self.size(dim)), 1);
}

int64_t slice_start(const Call& call, int64_t size) {
  const int64_t start = call->has("start") ? call->integer("start") : 0;
  return std::clamp<int64_t>(start < 0 ? start + size : start, 0, size);
}

Array slice(const Call& call) {
  const Array self = call.data("self");
  const int64_t dim = positive_dim(call->integer("dim"), self.rank());
  return self.sliced(dim, slice_start(call, self.size(dim)), call.output().shape[dim],
                     call->integer("step"));
}

Results split(const Call& call) {
  const Array self = call.data("self");
  Results parts;
  int64_t start = 0;
  for (const int64_t size : call->integers("split_sizes")) {
    parts.push_back(size > 0 ? self.sliced(call->integer("dim"), start, size) : Array());
    start += size;
  }
  return parts;
}

Array unfold(const Call& call) {
  const Array self = call.data("self").around(call->integer("dimension"));
  const int64_t size = call->integer("size");
  const int64_t step = std::min(call->integer("step"), self.size(1));
  const Shape strides = strides_of(self.shape());
  return self.strided({self.size(0), (self.size(1) - size) / step + 1, self.size(2), size},
                      {strides[0], strides[1] * step, 1, strides[1]}, 0);
}

Array pixel_shuffle(const Call& call) {
  const Array self = call.data("self");
  const int64_t factor = call->integer("upscale_factor");
  const int64_t planes = element_count(self.shape()) / self.size(-2) / self.size(-1);
  return self.reshaped({planes / factor / factor, factor, factor, self.size(-2), self.size(-1)})
      .permuted({0, 3, 1, 4, 2});
}

Array tile(const Call& call) { return call.data("self").tiled(call.output().shape); }

Array repeat_interleave(const Call& call) {
  const Array self = call.data("self");
  const int64_t inner = call->has("dim") ? self.around(call->integer("dim")).size(2) : 1;
  const int64_t outer = element_count(self.shape()) / inner;
  return self.reshaped({outer, 1, inner}).tiled({outer, call->integer("repeats"), inner});
}

Array concatenate(const Call& call) {
  const TensorType& output = call.output();
  const int64_t dim = positive_dim(call->integer("dim"), output.rank());
  const bool fits = output.rank() <= GGML_MAX_DIMS;
  const int64_t axis = fits ? dim : 1;
  Array whole;
  for (const std::optional<ValueId>& value : call->values("tensors")) {
    if (!value || call.type(*value).count() == 0) continue;
    const Array typed = call.data(*value).as(type_of(output.dtype)).widened();
    const Array part = fits ? typed : typed.around(dim);
    if (whole.tensor() == nullptr) {
      whole = part;
      continue;
    }
    Shape shape = whole.shape();
    shape[axis] += part.size(axis);
    whole = whole.into(shape, ggml_concat, part.tensor(), static_cast<int>(part.rank() - 1 - axis));
  }
  return whole;
}

Array pad(const Call& call) {
  need(call->real("value") == 0, "ggml pads only with zeros");
  Array self = call.data("self").widened();
  const IntList& widths = call->integers("pad");
  std::array<int, 8> added = {};
  need(widths.size() <= (self.rank() > GGML_MAX_DIMS ? 6 : added.size()), "ggml has four dims");
  for (size_t i = 0; i < widths.size(); ++i) {
    const int64_t dim = -1 - static_cast<int64_t>(i / 2);
    if (widths[i] >= 0) {
      added[i] = static_cast<int>(widths[i]);
      continue;
    }
    need(self.size(dim) + widths[i] > 0, "ggml cannot bind an empty operand");
    self = self.sliced(dim, i % 2 == 0 ? -widths[i] : 0, self.size(dim) + widths[i]);
  }
  return self.into(call.output().shape, ggml_pad_ext, added[0], added[1], added[2], added[3],
                   added[4], added[5], added[6], added[7]);
}

Array lower_triangle(const Call& call) {
  const Array self = call.data("self").widened();
  const int64_t diagonal = call->integer("diagonal");
  need(self.type() == GGML_TYPE_F32, "ggml_tri takes only floats");
  need(self.size(-1) == self.size(-2) && (diagonal == 0 || diagonal == -1),
       "ggml_tri takes a square, with or without its main diagonal");
  return self.apply(ggml_tri, diagonal == 0 ? GGML_TRI_TYPE_LOWER_DIAG : GGML_TRI_TYPE_LOWER);
}

/// `self` with `indices`, flattened, choosing along `dim`.
Array take(const Array& self, int64_t dim, const Array& indices) {
  const Array parts = self.around(dim);
  const int64_t count = element_count(indices.shape());
  return parts.moved(1, 0)
      .reshaped({parts.size(1), parts.size(0) * parts.size(2)})
      .into({count, parts.size(0), parts.size(2)}, ggml_get_rows,
            indices.reshaped({count}).tensor())
      .moved(0, 1);
}

Array index_by_tensor(const Call& call) {
  const ValueList& indices = call->values("indices");
  const auto is_given = [](const std::optional<ValueId>& value) { return value.has_value(); };
  need(std::ranges::count_if(indices, is_given) == 1, "ggml indexes one dim at a time");
  const auto given = std::ranges::find_if(indices, is_given);
  return take(call.data("self"), given - indices.begin(), call.indices(given->value_or(ValueId{})));
}

Array flip(const Call& call) {
  Array self = call.data("self");
  for (const int64_t dim : call->integers("dims")) {
    const int64_t size = self.around(dim).size(1);
    need(size <= 1 << 24, "ggml counts the steps of a range in float32");
    const auto end = static_cast<float>(size);
    const Array backwards = Array(call.context(), ggml_arange(call.context(), 0, end, 1), {size})
                                .apply(ggml_scale_bias, -1.0F, end - 1);
    self = take(self, dim, backwards.as(GGML_TYPE_I32)).reshaped(self.shape());
  }
  return self;
}

/// Each element is a row of one, and each line along `dim` a batch with its own indices.
Array gather(const Call& call) {
  const int64_t dim = call->integer("dim");
  const Array self = call.data("self").around(dim).moved(1, 2);
  const Array index = call.indices("index").around(dim).moved(1, 2);
  need(self.size(0) == index.size(0) && self.size(1) == index.size(1),
       "ggml_get_rows needs indices for every batch");
  return self.reshaped({self.size(0), self.size(1), self.size(2), 1})
      .into(index.shape(), ggml_get_rows, index.tensor())
      .moved(2, 1);
}

Array index_copy(const Call& call) {
  const int64_t dim = call->integer("dim");
  const Array self = call.data("self").copy().around(dim);
  const Array index = call.indices("index");
  const Array source = call.data("source").widened();
  need(source.type() == GGML_TYPE_F32, "ggml_set_rows takes only floats");
  const Shape rows = {self.size(0), element_count(index.shape()), self.size(2)};
  return self.apply(ggml_set_rows, source.reshaped(rows).tensor(), index.tensor());
}

/// `whole` with `part` written along `dim`, from `start` on.
Array overwritten(const Array& whole, const Array& part, int64_t dim, int64_t start, int64_t step) {
  const Array self = whole.widened().around(dim);
  const Array source = part.as(self.type()).around(dim);
  const size_t row = self.tensor()->nb[1];
  need(start * row < 1U << 30, "ggml_set takes an offset under 1 GiB");
  return self.apply(ggml_set, source.tensor(), row * std::min(step, self.size(1)),
                    self.tensor()->nb[2], self.tensor()->nb[3], start * row);
}

Array slice_scatter(const Call& call) {
  const Array self = call.data("self");
  const int64_t dim = call->integer("dim");
  return overwritten(self, call.data("src").as(self.type()), dim, slice_start(call, self.size(dim)),
                     call->integer("step"));
}

Array update_cache(const Call& call) {
  return overwritten(call.data("cache"), call.data("value"), 1, call->integer("start_pos"), 1);
}

}  // namespace

void add_move_operators(Operators& table) {
  table["aten.clone.default"] = table["aten.view_copy.default"] = self_itself;
  table["aten.squeeze_copy.dims"] = table["aten.unsqueeze_copy.default"] = self_itself;
  table["aten._to_copy.default"] = self_itself;
  table["aten.permute.default"] = table["aten.permute_copy.default"] = permute;
  table["aten.select.int"] = table["aten.select_copy.int"] = select_index;
  table["aten.slice.Tensor"] = table["aten.slice_copy.Tensor"] = slice;
  table["aten.split_with_sizes_copy.default"] = split;
  table["aten.unfold_copy.default"] = unfold;
  table["aten.pixel_shuffle.default"] = pixel_shuffle;
  table["aten.expand_copy.default"] = table["aten.repeat.default"] = tile;
  table["aten.repeat_interleave.self_int"] = repeat_interleave;
  table["aten.cat.default"] = concatenate;
  table["aten.constant_pad_nd.default"] = pad;
  table["aten.tril.default"] = lower_triangle;
  table["aten.flip.default"] = flip;
  table["aten.gather.default"] = gather;
  table["aten.index.Tensor"] = index_by_tensor;
  table["aten.index_copy.default"] = index_copy;
  table["aten.slice_scatter.default"] = slice_scatter;
  table["llama.update_cache.default"] = update_cache;
  table["aten.embedding.default"] = [](const Call& call) {
    return take(call.data("weight"), 0, call.indices("indices"));
  };
  table["aten.index_select.default"] = [](const Call& call) {
    return take(call.data("self"), call->integer("dim"), call.indices("index"));
  };
}

}  // namespace opgauge::ggml
