// Ops that rearrange elements by their positions alone.
#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "vulkan/builtin/ops/call.h"
#include "vulkan/builtin/ops/elements.h"

namespace opgauge::builtin {
namespace {

void lower_view(const Call& call) { convert(call.plan, call.node.value("self"), call.output()); }

/// An op whose output is a view of `self`. A single element has but one arrangement, which spares
/// the views rank 0.
Lowering copy_of(View (*arrange)(const Call&, const View& self)) {
  return [arrange](const Call& call) {
    const View self = call.view("self");
    copy(call.plan, self.rank() == 0 ? self.broadcast_to(call.output_shape()) : arrange(call, self),
         call.output());
  };
}

int64_t slice_start(const Call& call) {
  const int64_t size = call.shape("self")[call.dim()];
  const int64_t start = call.node.has("start") ? call.node.integer("start") : 0;
  return std::clamp<int64_t>(start < 0 ? start + size : start, 0, size);
}

View sliced(const Call& call, const View& self) {
  return self.sliced(call.dim(), slice_start(call), call.output_shape()[call.dim()],
                     call.node.integer("step"));
}

View selected(const Call& call, const View& self) {
  const int64_t index = call.node.integer("index");
  return self.sliced(call.dim(), index < 0 ? index + self.size(call.dim()) : index, 1);
}

View permuted(const Call& call, const View& self) {
  return self.permuted(call.node.integers("dims"));
}
View expanded(const Call& call, const View& self) { return self.broadcast_to(call.output_shape()); }

View flipped(const Call& call, const View& self) {
  View view = self;
  for (const int64_t dim : call.node.integers("dims")) {
    view = view.sliced(dim, view.size(dim) - 1, view.size(dim), -1);
  }
  return view;
}

View tiled(const Call& call, const View& self) {
  const IntList& repeats = call.node.integers("repeats");
  View view = self.broadcast_to(broadcast_shapes(self.shape, Shape(repeats.size(), 1)));
  for (int64_t dim = view.rank() - 1; dim >= 0; --dim) view = view.repeated(dim, repeats[dim]);
  return view;
}

View interleaved(const Call& call, const View& self) {
  const int64_t last = call.node.has("dim") ? call.dim() : self.rank() - 1;
  return self.repeated(last + 1, call.node.integer("repeats"));
}

View unfolded(const Call& call, const View& self) {
  const int64_t dim = call.dim("dimension");
  View windows = self.sliced(dim, 0, call.output_shape()[dim], call.node.integer("step"));
  windows.shape.push_back(call.node.integer("size"));
  windows.strides.push_back(self.strides[dim]);
  return windows;
}

View pixel_shuffled(const Call& call, const View& self) {
  const int64_t factor = call.node.integer("upscale_factor");
  const int64_t planes = count_between(self.shape, 0, self.rank() - 2) / (factor * factor);
  return View(self.value, {planes, factor, factor, self.size(-2), self.size(-1)})
      .permuted({0, 3, 1, 4, 2});
}

void lower_split(const Call& call) {
  int64_t start = 0;
  for (const ValueId part : call.node.outputs) {
    const int64_t length = call.plan.shape(part)[call.dim()];
    copy(call.plan, call.view("self").sliced(call.dim(), start, length), part);
    start += length;
  }
}

void lower_pad(const Call& call) {
  const View self = call.view("self");
  const IntList& pad = call.node.integers("pad");
  IntList before(self.rank());
  for (size_t pair = 0; pair < pad.size() / 2; ++pair) before.rbegin()[pair] = pad[2 * pair];
  call.plan.add({.kernel = "copy",
                 .domain = Domain::Bits,
                 .output = call.output(),
                 .inputs = {self.value},
                 .walk = Walk::padded(self, call.output_shape(), before),
                 .parameters = {element_bits(call.output_dtype(), call.node.argument("value"))}});
}

/// Joins two or three tensors, each of which is `blocks` runs of elements.
ValueId join(Plan& plan, std::span<const ValueId> parts, int64_t blocks, ValueId output) {
  Step step{.kernel = "concatenate",
            .output = output,
            .parameters = {Divisor(plan.count(output) / blocks)}};
  std::ranges::copy(parts, step.inputs.begin());
  for (const ValueId part : parts) step.parameters.append({plan.count(part) / blocks});
  step.domain = move_domain(plan, {step.inputs[0], step.inputs[1], step.inputs[2]}, output);
  return plan.add(std::move(step));
}

/// Joins any number of tensors as a tree, since a kernel reads at most three.
ValueId join_all(Plan& plan, std::span<const ValueId> parts, int64_t blocks, ValueId output) {
  if (parts.size() == 1) return convert(plan, parts[0], output);
  const size_t share = divide_up(parts.size(), kMaxInputs);
  std::vector<ValueId> branches;
  for (size_t first = 0; first < parts.size(); first += share) {
    const auto branch = parts.subspan(first, std::min(share, parts.size() - first));
    int64_t count = 0;
    for (const ValueId part : branch) count += plan.count(part);
    branches.push_back(branch.size() == 1 ? branch[0]
                                          : join_all(plan, branch, blocks,
                                                     plan.scratch(plan.dtype(output), {count})));
  }
  return join(plan, branches, blocks, output);
}

void lower_cat(const Call& call) {
  std::vector<ValueId> parts = call.node.inputs();
  std::erase_if(parts, [&](ValueId part) { return call.plan.count(part) == 0; });
  const Shape shape = call.output_shape();
  const int64_t dim = wrap_dim(call.node.integer("dim"), std::ssize(shape));
  join_all(call.plan, parts, count_between(shape, 0, dim), call.output());
}

void lower_tril(const Call& call) {
  const View self = call.view("self");
  call.plan.add({.kernel = "triangle",
                 .domain = Domain::Bits,
                 .output = call.output(),
                 .inputs = {self.value},
                 .parameters = {Divisor(self.size(-1)), Divisor(self.size(-2)),
                                call.node.integer("diagonal")}});
}

/// The step that puts the slices of `source` into those of `self` along `dim`.
Step overwriting(const Call& call, ValueId self, ValueId source, int64_t dim) {
  const Shape shape = call.output_shape();
  const int64_t size = count_between(shape, dim, dim + 1);
  const int64_t source_size = call.plan.count(source) / (element_count(shape) / size);
  source = narrowed(call.plan, source, call.output_dtype());
  return {.kernel = "overwrite",
          .formula = "slice",
          .domain = move_domain(call.plan, {source}, call.output()),
          .output = call.output(),
          .inputs = {self, source},
          .parameters = {Divisor(count_between(shape, dim + 1, std::ssize(shape))), Divisor(size),
                         source_size}};
}

void lower_slice_scatter(const Call& call) {
  Step step = overwriting(call, call.node.value("self"), call.node.value("src"), call.dim());
  step.parameters.append({slice_start(call), Divisor(call.node.integer("step"))});
  call.plan.add(std::move(step));
}

void lower_update_cache(const Call& call) {
  Step step = overwriting(call, call.node.value("cache"), call.node.value("value"), 1);
  step.parameters.append({call.node.integer("start_pos"), Divisor(1)});
  call.plan.add(std::move(step));
}

void lower_index_copy(const Call& call) {
  const View index = call.view("index");
  const int64_t size = count_between(call.output_shape(), call.dim(), call.dim() + 1);
  Step step = overwriting(call, call.node.value("self"), call.node.value("source"), call.dim());
  step.formula = "indexed";
  step.inputs[2] = call.plan.add({.kernel = "invert_index",
                                  .domain = Domain::Bits,
                                  .output = call.plan.scratch(DType::Int32, {size}),
                                  .inputs = {index.value},
                                  .parameters = {index.count(), size},
                                  .iterations = 4 * index.count()});
  call.plan.add(std::move(step));
}

}  // namespace

Lowerings move_lowerings() {
  return {
      {"aten.view_copy.default", lower_view},
      {"aten.clone.default", lower_view},
      {"aten._to_copy.default", lower_view},
      {"aten.squeeze_copy.dims", lower_view},
      {"aten.unsqueeze_copy.default", lower_view},
      {"aten.slice.Tensor", copy_of(sliced)},
      {"aten.slice_copy.Tensor", copy_of(sliced)},
      {"aten.select.int", copy_of(selected)},
      {"aten.select_copy.int", copy_of(selected)},
      {"aten.permute.default", copy_of(permuted)},
      {"aten.permute_copy.default", copy_of(permuted)},
      {"aten.expand_copy.default", copy_of(expanded)},
      {"aten.flip.default", copy_of(flipped)},
      {"aten.repeat.default", copy_of(tiled)},
      {"aten.repeat_interleave.self_int", copy_of(interleaved)},
      {"aten.unfold_copy.default", copy_of(unfolded)},
      {"aten.pixel_shuffle.default", copy_of(pixel_shuffled)},
      {"aten.split_with_sizes_copy.default", lower_split},
      {"aten.constant_pad_nd.default", lower_pad},
      {"aten.cat.default", lower_cat},
      {"aten.tril.default", lower_tril},
      {"aten.slice_scatter.default", lower_slice_scatter},
      {"aten.index_copy.default", lower_index_copy},
      {"llama.update_cache.default", lower_update_cache},
  };
}

}  // namespace opgauge::builtin
