// Ops that pick elements by the values of another tensor.
#include <vector>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"

namespace opgauge::builtin {
namespace {

/// Each element of `shape` lies at its place in `base`, plus `stride` times its index.
struct Taking {
  Shape shape;
  View base;
  View index;
  int64_t size;
  int64_t stride;
};

void take(const Call& call, const Taking& taking) {
  call.plan.add({.kernel = "take",
                 .domain = Domain::Bits,
                 .output = call.output(),
                 .inputs = {taking.base.value, taking.index.value},
                 .walk = Walk(taking.shape, {taking.base, taking.index}),
                 .parameters = {taking.size, taking.stride}});
}

void take_slices(const Call& call, const View& source, int64_t dim, ValueId index) {
  const int64_t outer = count_between(source.shape, 0, dim);
  const int64_t size = count_between(source.shape, dim, dim + 1);
  const int64_t inner = count_between(source.shape, dim + 1, source.rank());
  const int64_t count = call.plan.count(index);
  take(call, {{outer, count, inner},
              View(source.value, {outer, size, inner}).sliced(1, 0, 1),
              View(index, {count, 1}),
              size,
              inner});
}

void lower_index_select(const Call& call) {
  take_slices(call, call.view("self"), call.dim(), call.node.value("index"));
}

void lower_embedding(const Call& call) {
  take_slices(call, call.view("weight"), 0, call.node.value("indices"));
}

View at_least_1d(const View& view) { return view.rank() == 0 ? View(view.value, {1}) : view; }

void lower_gather(const Call& call) {
  const View self = at_least_1d(call.view("self"));
  const View index = at_least_1d(call.view("index"));
  const int64_t dim = call.dim();
  take(call, {index.shape, self.sliced(dim, 0, 1), index, self.size(dim), self.strides[dim]});
}

/// For each element of `shape`, the position in `self` that the indices of the `dims` add up to.
ValueId offsets_of(const Call& call, const IntList& dims, const Shape& shape) {
  const View self = call.view("self");
  Operand offsets;
  for (const int64_t dim : dims) {
    const View index = call.plan.view(call.node.values("indices")[dim].value_or(self.value));
    offsets = call.plan.add({.kernel = "index_offset",
                             .domain = Domain::Bits,
                             .output = call.plan.scratch(DType::Int32, shape),
                             .inputs = {index.value, offsets},
                             .walk = Walk(shape, {index}),
                             .parameters = {self.size(dim), self.strides[dim]}});
  }
  return offsets.value_or(self.value);
}

void lower_index(const Call& call) {
  const View self = call.view("self");
  const ValueList& indices = call.node.values("indices");
  IntList indexed;
  Shape index_shape;
  View kept(self.value, {});
  for (int64_t dim = 0; dim < self.rank(); ++dim) {
    if (const Operand index = dim < std::ssize(indices) ? indices[dim] : std::nullopt) {
      indexed.push_back(dim);
      index_shape = broadcast_shapes(index_shape, call.plan.shape(*index));
    } else {
      kept.shape.push_back(self.shape[dim]);
      kept.strides.push_back(self.strides[dim]);
    }
  }
  if (indexed.empty()) return void(convert(call.plan, self.value, call.output()));
  if (indexed.size() == 1) return take_slices(call, self, indexed[0], call.node.inputs()[1]);

  // The indices' dims take the place of the indexed ones if those are adjacent, or else come first.
  const bool adjacent = indexed.back() - indexed.front() + 1 == std::ssize(indexed);
  const int64_t place = adjacent ? indexed.front() : 0;
  const View base = kept.repeated(place, element_count(index_shape));
  Shape offsets_shape(base.rank() - place, 1);
  offsets_shape[0] = element_count(index_shape);
  const View offsets(offsets_of(call, indexed, index_shape), offsets_shape);
  take(call, {base.shape, base, offsets, self.count(), 1});
}

void lower_where(const Call& call) {
  const View self = call.view("self");
  const View other = call.view("other");
  call.plan.add({.kernel = "where",
                 .domain = move_domain(call.plan, {self.value, other.value}, call.output()),
                 .output = call.output(),
                 .inputs = {call.node.value("condition"), self.value, other.value},
                 .walk = Walk(call.output_shape(), {call.view("condition"), self, other})});
}

}  // namespace

Lowerings indexing_lowerings() {
  return {
      {"aten.embedding.default", lower_embedding},
      {"aten.gather.default", lower_gather},
      {"aten.index_select.default", lower_index_select},
      {"aten.index.Tensor", lower_index},
      {"aten.where.self", lower_where},
  };
}

}  // namespace opgauge::builtin
