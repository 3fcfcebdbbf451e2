// Ops that take their positions from a tensor of indices.
#include <algorithm>
#include <functional>
#include <numeric>

#include "cases/error.h"
#include "reference/ops/arrays.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/view.h"

namespace opgauge::reference {
namespace {

/// The indices as int64, if their data is known. Rejects a dtype that cannot index.
Tensor known_indices(const Call& call, ValueId indices) {
  const DType dtype = call.type(indices).dtype;
  require(dtype == DType::Int64 || dtype == DType::Int32,
          "indices must be int64 or int32, but are {}", name_of(dtype));
  const Tensor data = call.data(indices);
  return data ? data.to(DType::Int64) : data;
}

void check_index_range(const Tensor& indices, int64_t lowest, int64_t size) {
  for (const int64_t index : indices.elements<int64_t>()) {
    require(index >= lowest && index < size, "index {} is out of range for a size of {}", index,
            size);
  }
}

/// The elements of `source` as runs of `run` elements: for each of `outer` equal parts of it in
/// turn, the runs that `picks` numbers.
Tensor pick_runs(const Tensor& source, int64_t outer, const Tensor& picks, int64_t run,
                 const Shape& shape) {
  Tensor result(source.dtype(), shape);
  if (result.count() == 0) return result;
  visit_storage(source.dtype(), [&]<class V>(V) {
    V* to = result.elements<V>().data();
    for (int64_t part = 0; part < outer; ++part) {
      const V* from = source.elements<V>().data() + part * (source.count() / outer);
      for (const int64_t pick : picks.elements<int64_t>()) {
        to = std::copy_n(from + pick * run, run, to);
      }
    }
  });
  return result;
}

int64_t count_before(const Shape& shape, int64_t dim) {
  return element_count(std::span(shape).first(dim));
}

int64_t count_from(const Shape& shape, int64_t dim) {
  return element_count(std::span(shape).subspan(dim));
}

int64_t indexed_dim(const Call& call) {
  return wrap_dim(call->integer("dim"), call.type("self").rank());
}

OutputTypes embedding_shape(const Call& call) {
  const TensorType& weight = call.type("weight");
  require(weight.rank() == 2, "weight must have rank 2, but has {}", weight.rank());
  check_index_range(known_indices(call, call->value("indices")), 0, weight.shape[0]);
  Shape shape = call.shape("indices");
  shape.push_back(weight.shape[1]);
  return {{weight.dtype, shape}};
}

constexpr auto kEmbedding = [](auto, const Call& call) -> Estimates {
  const Shape& shape = call.output().shape;
  return {
      {pick_runs(call.data("weight"), 1, call.data_as<int64_t>("indices"), shape.back(), shape)}};
};

/// Checks a list of positions on a dim of `self`, and gives the shape of the slices that it names.
Shape listed_slices_shape(const Call& call) {
  const TensorType& index = call.type("index");
  require(index.rank() <= 1, "index must have rank 0 or 1, but has {}", index.rank());
  Shape shape = at_least_rank_one(call.shape("self"));
  int64_t& size = shape[indexed_dim(call)];
  check_index_range(known_indices(call, call->value("index")), 0, size);
  size = index.count();
  return shape;
}

OutputTypes index_select_shape(const Call& call) {
  const TensorType& self = call.type("self");
  const Shape shape = listed_slices_shape(call);
  if (self.rank() > 0) return {{self.dtype, shape}};
  require(shape[0] == 1, "a tensor of rank 0 takes one index, not {}", shape[0]);
  return {self};
}

constexpr auto kIndexSelect = [](auto, const Call& call) -> Estimates {
  const Shape self = at_least_rank_one(call.shape("self"));
  const int64_t dim = indexed_dim(call);
  return {{pick_runs(call.data("self"), count_before(self, dim), call.data_as<int64_t>("index"),
                     count_from(self, dim + 1), call.output().shape)}};
};

OutputTypes index_copy_shape(const Call& call) {
  const TensorType& self = call.type("self");
  const TensorType& source = call.type("source");
  require(call.type("index").dtype == DType::Int64, "index must be int64, but is {}",
          name_of(call.type("index").dtype));
  const TensorType slices{self.dtype, listed_slices_shape(call)};
  if (TensorType{source.dtype, at_least_rank_one(source.shape)} != slices) {
    reject("source must be {}, but is {}", describe(slices), describe(source));
  }
  return {self};
}

constexpr auto kIndexCopy = [](auto, const Call& call) -> Estimates {
  const Tensor self = call.data("self");
  const Tensor source = call.data("source");
  const Tensor index = call.data("index");
  const Shape shape = at_least_rank_one(self.shape());
  const int64_t dim = indexed_dim(call);

  Tensor result = read_strided(self, self.shape(), strides_of(self.shape()));
  std::vector<int> writes(shape[dim]);
  for (int64_t position = 0; position < index.count(); ++position) {
    const int64_t target = index.elements<int64_t>()[position];
    View from(at_least_rank_one(source.shape()));
    View to(shape);
    from.narrow(dim, position, 1);
    to.narrow(dim, target, 1);
    to.write(from.read(source), result);
    ++writes[target];
  }
  if (std::ranges::none_of(writes, [](int count) { return count > 1; })) return {{result}};

  // PyTorch does not say which of several writes to one slice comes last.
  Shape along_dim(shape.size(), 1);
  along_dim[dim] = shape[dim];
  Tensor bound(DType::Float32, along_dim);
  std::ranges::transform(writes, bound.elements<float>().begin(),
                         [](int count) { return count > 1 ? kAnyValue : 0; });
  return {{result, broadcast_to(bound, shape)}};
};

OutputTypes gather_shape(const Call& call) {
  const TensorType& index = call.type("index");
  const int64_t dim = indexed_dim(call);
  if (index.count() > 0) {
    const Shape self = at_least_rank_one(call.shape("self"));
    Shape extent = at_least_rank_one(index.shape);
    require(extent.size() == self.size(), "index has rank {}, but self has {}", extent.size(),
            self.size());
    extent[dim] = 0;
    if (!std::ranges::equal(extent, self, std::less_equal())) {
      reject("index {} is larger than self {} other than on dim {}", describe(index.shape),
             describe(self), dim);
    }
    check_index_range(known_indices(call, call->value("index")), 0, self[dim]);
  }
  return {{call.type("self").dtype, index.shape}};
}

/// The positions 0 to `size - 1`, as a tensor that broadcasts along `dim` of `rank` dims.
Tensor positions_along(int64_t dim, int64_t size, int64_t rank) {
  Shape shape(rank, 1);
  shape[dim] = size;
  Tensor positions(DType::Int64, shape);
  std::iota(positions.elements<int64_t>().begin(), positions.elements<int64_t>().end(), 0);
  return positions;
}

/// The row-major positions in `sizes` of one tensor of coordinates a dim, broadcast to `shape`. A
/// negative coordinate counts from the end.
Tensor flat_positions(const std::vector<Tensor>& coordinates, const Shape& sizes,
                      const Shape& shape) {
  Tensor flat(DType::Int64, shape);
  auto positions = writable_array<int64_t>(flat);
  positions.setZero();
  for (size_t dim = 0; dim < coordinates.size(); ++dim) {
    const Tensor spread = broadcast_to(coordinates[dim], shape);
    const auto at = array_of<int64_t>(spread);
    positions = positions * sizes[dim] + (at < 0).select(at + sizes[dim], at);
  }
  return flat;
}

constexpr auto kGather = [](auto, const Call& call) -> Estimates {
  const Tensor self = call.data("self");
  if (call.output().count() == 0) return {{Tensor(self.dtype(), call.output().shape)}};
  const Shape shape = at_least_rank_one(call.output().shape);
  std::vector<Tensor> coordinates;
  for (int64_t dim = 0; dim < std::ssize(shape); ++dim) {
    coordinates.push_back(dim == indexed_dim(call)
                              ? call.data_as<int64_t>("index")
                              : positions_along(dim, shape[dim], std::ssize(shape)));
  }
  const Tensor picks = flat_positions(coordinates, at_least_rank_one(self.shape()), shape);
  return {{pick_runs(self, 1, picks, 1, call.output().shape)}};
};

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

Ops indexing_ops() {
  return {
      define("aten.embedding.default(Tensor weight, Tensor indices, int padding_idx=-1, "
             "bool scale_grad_by_freq=False, bool sparse=False)",
             embedding_shape, kEmbedding),
      define("aten.index_select.default(Tensor self, int dim, Tensor index)", index_select_shape,
             kIndexSelect),
      define("aten.index_copy.default(Tensor self, int dim, Tensor index, Tensor source)",
             index_copy_shape, kIndexCopy),
      define("aten.gather.default(Tensor self, int dim, Tensor index, bool sparse_grad=False)",
             gather_shape, kGather),
      define("aten.index.Tensor(Tensor self, Tensor?[] indices)", advanced_index_shape,
             kAdvancedIndex),
  };
}

}  // namespace opgauge::reference
