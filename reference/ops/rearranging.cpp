// Ops that only rearrange the elements of one tensor. Each is a view of it, read in order.
#include <algorithm>
#include <utility>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/view.h"

namespace opgauge::reference {
namespace {

struct Rearrangement {
  Rearrangement(const View& elements) : view(elements), shape(elements.shape) {}
  Rearrangement(View elements, Shape result)
      : view(std::move(elements)), shape(std::move(result)) {}

  View view;

  /// The result's shape, which may merge dims of the view.
  Shape shape;
};

Op rearranging(std::string_view schema, Rearrangement (*rule)(const Call&)) {
  return define(
      schema,
      [rule](const Call& call) -> OutputTypes {
        return {{call.type("self").dtype, rule(call).shape}};
      },
      [rule](auto, const Call& call) -> Estimates {
        const Rearrangement plan = rule(call);
        const Tensor self = call.data("self");
        // Only the result's shape has been checked for overflow, and a zero in it hides the rest.
        if (element_count(plan.shape) == 0) return {{Tensor(self.dtype(), plan.shape)}};
        return {{plan.view.read(self).reshaped(plan.shape)}};
      });
}

Rearrangement clone_rule(const Call& call) { return View(call.shape("self")); }

Rearrangement slice_rule(const Call& call) { return sliced(call); }

Rearrangement view_rule(const Call& call) {
  const TensorType& self = call.type("self");
  const Shape& written = call->integers("size");
  require(std::ranges::count(written, -1) <= 1, "only one size may be -1");
  Shape shape = written;
  const auto inferred = std::ranges::find(shape, -1);
  if (inferred != shape.end()) *inferred = 1;
  check_shape(shape);
  if (inferred != shape.end()) {
    require(element_count(shape) > 0, "a size of -1 is ambiguous beside a size of 0");
    *inferred = self.count() / element_count(shape);
  }
  if (element_count(shape) != self.count()) {
    reject("size {} does not fit the {} elements of {}", describe(written), self.count(),
           describe(self.shape));
  }
  return {View(self.shape), shape};
}

Rearrangement squeeze_rule(const Call& call) {
  const Shape& self = call.shape("self");
  const Shape dims = wrap_distinct_dims(call->integers("dim"), std::ssize(self));
  Shape shape;
  for (int64_t dim = 0; dim < std::ssize(self); ++dim) {
    if (self[dim] != 1 || std::ranges::count(dims, dim) == 0) shape.push_back(self[dim]);
  }
  return {View(self), shape};
}

Rearrangement unsqueeze_rule(const Call& call) {
  Shape shape = call.shape("self");
  shape.insert(shape.begin() + wrap_dim(call->integer("dim"), std::ssize(shape) + 1), 1);
  return View(shape);
}

Rearrangement permute_rule(const Call& call) {
  const View self(call.shape("self"));
  const Shape& dims = call->integers("dims");
  require(dims.size() == self.shape.size(), "dims has {} entries, but the rank is {}", dims.size(),
          self.shape.size());
  View view({});
  for (const int64_t dim : wrap_distinct_dims(dims, std::ssize(dims))) {
    view.insert(std::ssize(view.shape), self.shape[dim], self.strides[dim]);
  }
  return view;
}

Rearrangement flip_rule(const Call& call) {
  View view(call.shape("self"));
  for (const int64_t dim : wrap_distinct_dims(call->integers("dims"), std::ssize(view.shape))) {
    if (!view.shape.empty()) view.narrow(dim, view.shape[dim] - 1, view.shape[dim], -1);
  }
  return view;
}

Rearrangement select_rule(const Call& call) {
  View view(call.shape("self"));
  require(!view.shape.empty(), "a tensor of rank 0 has no dim to select from");
  const int64_t dim = wrap_dim(call->integer("dim"), std::ssize(view.shape));
  const int64_t index = call->integer("index");
  const int64_t size = view.shape[dim];
  require(index >= -size && index < size, "index {} is out of range for a size of {}", index, size);
  view.narrow(dim, index < 0 ? index + size : index, 1);
  view.erase(dim);
  return view;
}

/// `self` with dims of size 1 in front, until it has one for each entry of the argument.
View lifted_to_rank_of(const Call& call, std::string_view name) {
  Shape shape = call.shape("self");
  const size_t rank = call->integers(name).size();
  require(rank >= shape.size(), "{} has {} entries, but the rank is {}", name, rank, shape.size());
  shape.insert(shape.begin(), rank - shape.size(), 1);
  check_shape(shape);
  return View(shape);
}

Rearrangement expand_rule(const Call& call) {
  View view = lifted_to_rank_of(call, "size");
  const Shape& sizes = call->integers("size");
  const size_t new_dims = sizes.size() - call.shape("self").size();
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (sizes[dim] == view.shape[dim] || (sizes[dim] == -1 && dim >= new_dims)) continue;
    if (view.shape[dim] != 1 || sizes[dim] < 0) {
      reject("shape {} does not expand to {}", describe(call.shape("self")), describe(sizes));
    }
    view.shape[dim] = sizes[dim];
    view.strides[dim] = 0;
  }
  return view;
}

Rearrangement repeat_rule(const Call& call) {
  View view = lifted_to_rank_of(call, "repeats");
  const Shape& repeats = call->integers("repeats");
  Shape shape = view.shape;
  for (int64_t dim = std::ssize(shape) - 1; dim >= 0; --dim) {
    require(repeats[dim] >= 0, "repeats must not be negative, but holds {}", repeats[dim]);
    shape[dim] = multiply_sizes(shape[dim], repeats[dim]);
    view.insert(dim, repeats[dim], 0);
  }
  return {view, shape};
}

Rearrangement repeat_interleave_rule(const Call& call) {
  Shape shape = call->has("dim") ? call.shape("self") : Shape{call.type("self").count()};
  require(!shape.empty(), "a tensor of rank 0 has no dim to repeat along");
  const int64_t dim = call->has("dim") ? wrap_dim(call->integer("dim"), std::ssize(shape)) : 0;
  const int64_t repeats = call->integer("repeats");
  require(repeats >= 0, "repeats must not be negative, but is {}", repeats);
  View view(shape);
  view.insert(dim + 1, repeats, 0);
  shape[dim] = multiply_sizes(shape[dim], repeats);
  require(!call->has("output_size") || call->integer("output_size") == shape[dim],
          "output_size must be {}", shape[dim]);
  return {view, shape};
}

Rearrangement unfold_rule(const Call& call) {
  const TensorType& self = call.type("self");
  const int64_t dim = wrap_dim(call->integer("dimension"), self.rank());
  const int64_t size = call->integer("size");
  const int64_t step = call->integer("step");
  View view(at_least_rank_one(self.shape));
  require(size >= 0 && size <= view.shape[dim], "size must be from 0 to {}, but is {}",
          view.shape[dim], size);
  require(step > 0, "step must be positive, but is {}", step);
  view.insert(std::ssize(view.shape), size, view.strides[dim]);
  view.narrow(dim, 0, (view.shape[dim] - size) / step + 1, step);
  if (self.rank() == 0) view.erase(0);
  return view;
}

Rearrangement pixel_shuffle_rule(const Call& call) {
  Shape shape = call.shape("self");
  require(shape.size() >= 3, "needs a rank of at least 3, but it is {}", shape.size());
  const int64_t factor = call->integer("upscale_factor");
  require(factor > 0, "upscale_factor must be positive, but is {}", factor);
  const int64_t block = multiply_sizes(factor, factor);
  const int64_t channel_dim = std::ssize(shape) - 3;
  require(shape[channel_dim] % block == 0, "{} channels are no multiple of {} squared",
          shape[channel_dim], factor);

  View view(shape);
  const int64_t plane = view.strides[channel_dim];
  shape[channel_dim] /= block;
  view.narrow(channel_dim, 0, shape[channel_dim], block);
  view.insert(channel_dim + 3, factor, plane);
  view.insert(channel_dim + 2, factor, plane * factor);
  shape[channel_dim + 1] *= factor;
  shape[channel_dim + 2] *= factor;
  return {view, shape};
}

}  // namespace

Ops rearranging_ops() {
  return {
      rearranging("aten.clone.default(Tensor self)", clone_rule),
      rearranging("aten.view_copy.default(Tensor self, int[] size)", view_rule),
      rearranging("aten.squeeze_copy.dims(Tensor self, int[] dim)", squeeze_rule),
      rearranging("aten.unsqueeze_copy.default(Tensor self, int dim)", unsqueeze_rule),
      rearranging("aten.permute.default(Tensor self, int[] dims)", permute_rule),
      rearranging("aten.permute_copy.default(Tensor self, int[] dims)", permute_rule),
      rearranging("aten.flip.default(Tensor self, int[] dims)", flip_rule),
      rearranging("aten.select.int(Tensor self, int dim, int index)", select_rule),
      rearranging("aten.select_copy.int(Tensor self, int dim, int index)", select_rule),
      rearranging(
          "aten.slice.Tensor(Tensor self, int dim=0, int? start=None, int? end=None, int step=1)",
          slice_rule),
      rearranging("aten.slice_copy.Tensor(Tensor self, int dim=0, int? start=None, int? end=None, "
                  "int step=1)",
                  slice_rule),
      rearranging("aten.expand_copy.default(Tensor self, int[] size, bool implicit=False)",
                  expand_rule),
      rearranging("aten.repeat.default(Tensor self, int[] repeats)", repeat_rule),
      rearranging("aten.repeat_interleave.self_int(Tensor self, int repeats, int? dim=None, "
                  "int? output_size=None)",
                  repeat_interleave_rule),
      rearranging("aten.unfold_copy.default(Tensor self, int dimension, int size, int step)",
                  unfold_rule),
      rearranging("aten.pixel_shuffle.default(Tensor self, int upscale_factor)",
                  pixel_shuffle_rule),
  };
}

}  // namespace opgauge::reference
