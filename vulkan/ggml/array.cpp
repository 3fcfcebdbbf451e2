#include "vulkan/ggml/array.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include <fmt/core.h>

#include "vulkan/delegate.h"

namespace opgauge::ggml {
namespace {

using Extents = std::array<int64_t, GGML_MAX_DIMS>;
constexpr const char* kTooManyDims = "ggml has four dims, and these do not fold into four";

Extents extents_of(const Shape& shape) {
  Extents extents = {1, 1, 1, 1};
  for (size_t i = 0; i < shape.size(); ++i) {
    extents[std::min(i, extents.size() - 1)] *= shape[shape.size() - 1 - i];
  }
  return extents;
}

Shape with_rank(Shape shape, size_t rank) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

/// A shape and one that tiles it, both in at most four dims.
struct Tiling {
  Shape whole;
  Shape tile;
};

/// ggml tiles by remainders, so two dims can join if the inner is whole or the outer is single.
Tiling fold_tiling(Shape whole, const Shape& part) {
  Shape tile = with_rank(part, whole.size());
  for (size_t outer = 0; whole.size() > GGML_MAX_DIMS;) {
    const size_t inner = outer + 1;
    need(inner < whole.size(), kTooManyDims);
    if (tile[inner] != whole[inner] && tile[outer] != 1) {
      ++outer;
      continue;
    }
    for (Shape* shape : {&whole, &tile}) {
      (*shape)[outer] *= (*shape)[inner];
      shape->erase(shape->begin() + inner);
    }
  }
  return {whole, tile};
}

struct View {
  Shape sizes;
  Shape strides;
};

/// Drops single dims and joins neighbours, as far as it takes to reach four dims.
std::optional<View> fold_view(View view) {
  auto& [sizes, strides] = view;
  for (size_t outer = 0; sizes.size() > GGML_MAX_DIMS;) {
    const size_t inner = outer + 1;
    if (inner == sizes.size()) return std::nullopt;
    if (sizes[outer] != 1 && sizes[inner] != 1 && strides[outer] != strides[inner] * sizes[inner]) {
      ++outer;
      continue;
    }
    if (sizes[inner] != 1) strides[outer] = strides[inner];
    sizes[outer] *= sizes[inner];
    sizes.erase(sizes.begin() + inner);
    strides.erase(strides.begin() + inner);
  }
  return view;
}

Shape reordered(const Shape& values, const Shape& order) {
  Shape result;
  for (const int64_t dim : order) result.push_back(values[dim]);
  return result;
}

}  // namespace

void need(bool condition, const char* reason) {
  if (!condition) throw Unsupported(reason);
}

ggml_type type_of(DType dtype) {
  if (dtype == DType::Float32) return GGML_TYPE_F32;
  if (dtype == DType::Float16) return GGML_TYPE_F16;
  if (dtype == DType::Int32) return GGML_TYPE_I32;
  throw Unsupported(fmt::format("ggml's Vulkan back end has no {} data", name_of(dtype)));
}

int64_t positive_dim(int64_t dim, int64_t rank) {
  return dim < 0 ? dim + std::max<int64_t>(rank, 1) : dim;
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), int64_t{1},
                      std::multiplies<>());
  return strides;
}

Array::Array(ggml_context* context, ggml_tensor* tensor, Shape shape)
    : context_(context), tensor_(tensor), shape_(std::move(shape)) {
  // A needless reshape would part two nodes that ggml fuses.
  const Extents extents = extents_of(shape_);
  if (std::ranges::equal(extents, tensor->ne)) return;
  tensor_ = ggml_reshape_4d(context, tensor, extents[0], extents[1], extents[2], extents[3]);
}

Array Array::leaf(ggml_context* context, ggml_type type, const Shape& shape) {
  return {context, ggml_new_tensor(context, type, GGML_MAX_DIMS, extents_of(shape).data()), shape};
}

Array Array::filled(ggml_context* context, const Shape& shape, double value) {
  return leaf(context, GGML_TYPE_F32, shape).apply(ggml_fill_inplace, static_cast<float>(value));
}

Array Array::around(int64_t dim) const {
  if (shape_.empty()) return reshaped({1, 1, 1});
  const std::span<const int64_t> sizes = shape_;
  dim = positive_dim(dim, rank());
  return reshaped(
      {element_count(sizes.first(dim)), sizes[dim], element_count(sizes.subspan(dim + 1))});
}

Array Array::as(ggml_type wanted) const {
  if (type() == wanted) return *this;
  // ggml converts only to and from float32.
  if (type() != GGML_TYPE_F32 && wanted != GGML_TYPE_F32) return as(GGML_TYPE_F32).as(wanted);
  return apply(ggml_cast, wanted);
}

Array Array::scaled(double factor) const {
  return factor == 1 ? *this : as(GGML_TYPE_F32).apply(ggml_scale, static_cast<float>(factor));
}

Array Array::strided(const Shape& sizes, const Shape& strides, int64_t offset) const {
  const std::optional<View> folded = fold_view({sizes, strides});
  if (!folded) throw Unsupported(kTooManyDims);

  // ggml_view_4d takes no innermost stride, and refuses windows that overlap.
  const size_t element = ggml_type_size(type());
  ggml_tensor* view = ggml_view_1d(context_, tensor_, 1, offset * element);
  const size_t dims = folded->sizes.size();
  for (size_t i = 0; i < GGML_MAX_DIMS; ++i) {
    if (i < dims) {
      view->ne[i] = folded->sizes[dims - 1 - i];
      view->nb[i] = folded->strides[dims - 1 - i] * element;
    } else if (i > 0) {
      view->nb[i] = view->nb[i - 1] * view->ne[i - 1];
    }
  }
  return {context_, ggml_cont(context_, view), sizes};
}

Array Array::sliced(int64_t dim, int64_t start, int64_t length, int64_t step) const {
  dim = positive_dim(dim, rank());
  Shape sizes = shape_;
  Shape strides = strides_of(shape_);
  const int64_t offset = start * strides[dim];
  sizes[dim] = length;
  if (length > 1) strides[dim] *= step;
  return strided(sizes, strides, offset);
}

Array Array::permuted(const Shape& order) const {
  const Shape sizes = reordered(shape_, order);
  Shape moving = order;
  std::erase_if(moving, [&](int64_t dim) { return shape_[dim] == 1; });
  if (std::ranges::is_sorted(moving)) return reshaped(sizes);

  const Shape strides = reordered(strides_of(shape_), order);
  if (fold_view({sizes, strides})) return strided(sizes, strides, 0);

  // Moving one dim always fits in four, so put the first misplaced dim in its place.
  int64_t position = 0;
  while (order[position] == position) ++position;
  const int64_t dim = order[position];
  Shape rest = order;
  for (int64_t& other : rest) other += other >= position && other < dim ? 1 : 0;
  rest[position] = position;
  return moved(dim, position).permuted(rest);
}

Array Array::moved(int64_t dim, int64_t position) const {
  if (shape_.empty()) return *this;
  dim = positive_dim(dim, rank());
  Shape order(shape_.size());
  std::iota(order.begin(), order.end(), 0);
  order.erase(order.begin() + dim);
  order.insert(order.begin() + positive_dim(position, rank()), dim);
  return permuted(order);
}

Array Array::tiled(const Shape& shape) const {
  const auto [whole, tile] = fold_tiling(shape, shape_);
  const Extents ends = extents_of(whole);
  return widened().reshaped(tile).into(shape, ggml_repeat_4d, ends[0], ends[1], ends[2], ends[3]);
}

Array broadcast(BinaryFunction function, const Array& left, const Array& right) {
  const size_t rank = std::max(left.rank(), right.rank());
  Shape shape = with_rank(left.shape(), rank);
  std::ranges::transform(shape, with_rank(right.shape(), rank), shape.begin(), std::ranges::max);

  // ggml repeats only the right operand.
  const bool left_is_whole = element_count(left.shape()) == element_count(shape);
  const auto [whole, tile] = fold_tiling(shape, right.shape());
  return (left_is_whole ? left : left.tiled(shape))
      .reshaped(whole)
      .into(shape, function, right.reshaped(tile).tensor());
}

}  // namespace opgauge::ggml
