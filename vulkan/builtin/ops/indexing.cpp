// Ops that pick elements by the values of another tensor.
#include <vector>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"
#include "vulkan/builtin/ops/rows.h"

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

/// An index tensor or a mask, and what it picks from. A mask's dims count as one.
struct Picker {
  ValueId tensor;
  int64_t size;
  int64_t stride;
};

bool is_mask(DType dtype) { return dtype == DType::Bool || dtype == DType::UInt8; }

/// The positions of the mask's true elements, of which there are `count` or one.
ValueId true_positions(Plan& plan, ValueId mask, int64_t count) {
  const int64_t size = plan.count(mask);
  const ValueId running = scan(plan, View(narrowed(plan, mask, DType::Bool), {1, size, 1}),
                               Domain::Whole, plan.scratch(DType::Int32, {size}));
  return plan.add({.kernel = "nonzero",
                   .domain = Domain::Bits,
                   .output = plan.scratch(DType::Int32, {count}),
                   .inputs = {running},
                   .parameters = {size}});
}

/// For each element of `shape`, the position in the indexed tensor that the pickers add up to.
ValueId offsets_of(Plan& plan, const std::vector<Picker>& pickers, const Shape& shape) {
  Operand offsets;
  for (const auto& [tensor, size, stride] : pickers) {
    const ValueId index =
        is_mask(plan.dtype(tensor)) ? true_positions(plan, tensor, shape.back()) : tensor;
    offsets = plan.add({.kernel = "index_offset",
                        .domain = Domain::Bits,
                        .output = plan.scratch(DType::Int32, shape),
                        .inputs = {index, offsets},
                        .walk = Walk(shape, {plan.view(index)}),
                        .parameters = {size, stride}});
  }
  return offsets.value_or(ValueId{});
}

void lower_index(const Call& call) {
  const View self = call.view("self");
  const ValueList& indices = call.node.values("indices");
  std::vector<Picker> pickers;
  View kept(self.value, {});
  // The indices' dims take the place of the indexed ones if those are adjacent, or else come first.
  int64_t place = 0;
  for (int64_t dim = 0, entry = 0; dim < self.rank(); ++entry) {
    const Operand index = entry < std::ssize(indices) ? indices[entry] : std::nullopt;
    if (!index) {
      kept.shape.push_back(self.shape[dim]);
      kept.strides.push_back(self.strides[dim++]);
      continue;
    }
    const int64_t end =
        dim + (is_mask(call.plan.dtype(*index)) ? call.plan[*index].type.rank() : 1);
    place = pickers.empty() || place == kept.rank() ? kept.rank() : 0;
    pickers.push_back({*index, count_between(self.shape, dim, end), self.strides[end - 1]});
    dim = end;
  }
  if (pickers.empty()) return void(convert(call.plan, self.value, call.output()));

  const Shape output = call.output_shape();
  const Shape picked(output.begin() + place, output.end() - (kept.rank() - place));
  const View base = kept.repeated(place, element_count(picked));
  Shape offsets_shape(base.rank() - place, 1);
  offsets_shape[0] = element_count(picked);
  const View offsets(offsets_of(call.plan, pickers, picked), offsets_shape);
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
