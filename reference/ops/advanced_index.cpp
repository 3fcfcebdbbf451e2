// PyTorch's advanced indexing, by tensors of indices and by masks.
#include <algorithm>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/picks.h"
#include "reference/ops/view.h"

namespace opgauge::reference {
namespace {

/// One dim of `self` that advanced indexing picks from.
struct PickedDim {
  int64_t dim;
  Shape shape;

  /// Int64; no tensor while the data is not known.
  Tensor indices;
};

/// A mask picks from as many dims as it has, at the coordinates of its true elements.
void append_mask(const Call& call, ValueId id, int64_t first_dim, std::vector<PickedDim>& picked) {
  const Shape& shape = call.type(id).shape;
  const Shape& self = call.shape("self");
  require(!shape.empty(), "a mask must have a rank of at least 1");
  if (!std::ranges::equal(shape, std::span(self).subspan(first_dim, shape.size()))) {
    reject("mask {} does not match {} from dim {} on", describe(shape), describe(self), first_dim);
  }
  const Tensor mask = call.data(id);
  require(static_cast<bool>(mask), "a mask must be an input, since its data decides a shape");
  const Shape strides = strides_of(shape);
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    std::vector<int64_t> indices;
    for (int64_t flat = 0; flat < mask.count(); ++flat) {
      if (mask.elements<uint8_t>()[flat] != 0) indices.push_back(flat / strides[dim] % shape[dim]);
    }
    const Shape count{std::ssize(indices)};
    picked.push_back({first_dim + static_cast<int64_t>(dim), count, Tensor::of(count, indices)});
  }
}

bool is_mask(const TensorType& type) {
  return type.dtype == DType::Bool || type.dtype == DType::UInt8;
}

std::vector<PickedDim> picked_dims(const Call& call) {
  const int64_t rank = call.type("self").rank();
  std::vector<PickedDim> picked;
  int64_t dim = 0;
  for (const std::optional<ValueId>& id : call->values("indices")) {
    const bool mask = id && is_mask(call.type(*id));
    const int64_t covered = mask ? call.type(*id).rank() : 1;
    require(dim + covered <= rank, "too many indices for a tensor of rank {}", rank);
    if (id && mask) {
      append_mask(call, *id, dim, picked);
    } else if (id) {
      picked.push_back({dim, call.type(*id).shape, known_indices(call, *id)});
    }
    dim += covered;
  }
  require(!picked.empty(), "indices must hold at least one tensor");
  return picked;
}

/// The broadcast indices take the place of adjacent picked dims, and otherwise go first.
struct AdvancedIndex {
  explicit AdvancedIndex(const Call& call) : picked(picked_dims(call)) {
    const Shape& self = call.shape("self");
    const bool adjacent = picked.back().dim - picked.front().dim < std::ssize(picked);
    leading_dims = adjacent ? picked.front().dim : 0;
    for (int64_t dim = 0; dim < std::ssize(self); ++dim) {
      if (std::ranges::count(picked, dim, &PickedDim::dim) > 0) continue;
      order.push_back(dim);
      shape.push_back(self[dim]);
    }
    auto place = order.begin() + leading_dims;
    for (const PickedDim& each : picked) {
      index_shape = broadcast_shapes(index_shape, each.shape);
      place = order.insert(place, each.dim) + 1;
    }
    shape.insert(shape.begin() + leading_dims, index_shape.begin(), index_shape.end());
    check_shape(shape);
  }

  std::vector<PickedDim> picked;

  /// The dims of `self` with the picked ones together, after `leading_dims` others.
  Shape order;
  int64_t leading_dims = 0;
  Shape index_shape;
  Shape shape;
};

OutputTypes advanced_index_shape(const Call& call) {
  const AdvancedIndex index(call);
  const TensorType& self = call.type("self");
  if (element_count(index.index_shape) > 0) {
    for (const PickedDim& each : index.picked) {
      check_index_range(each.indices, -self.shape[each.dim], self.shape[each.dim]);
    }
  }
  return {{self.dtype, index.shape}};
}

constexpr auto kAdvancedIndex = [](auto, const Call& call) -> Estimates {
  const AdvancedIndex index(call);
  std::vector<Tensor> coordinates;
  Shape sizes;
  for (const PickedDim& each : index.picked) {
    coordinates.push_back(each.indices);
    sizes.push_back(call.shape("self")[each.dim]);
  }
  const Tensor self = permuted(call.data("self"), index.order);
  return {
      {pick_runs(self, count_before(self.shape(), index.leading_dims),
                 flat_positions(coordinates, sizes, index.index_shape),
                 count_from(self.shape(), index.leading_dims + std::ssize(sizes)), index.shape)}};
};

}  // namespace

Ops advanced_index_ops() {
  return {
      define("aten.index.Tensor(Tensor self, Tensor?[] indices)", advanced_index_shape,
             kAdvancedIndex),
  };
}

}  // namespace opgauge::reference
