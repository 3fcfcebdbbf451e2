// Ops that take their positions from a tensor of indices.
#include <algorithm>
#include <functional>
#include <numeric>

#include "cases/error.h"
#include "reference/ops/dims.h"
#include "reference/ops/families.h"
#include "reference/ops/picks.h"
#include "reference/ops/view.h"

namespace opgauge::reference {
namespace {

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
  };
}

}  // namespace opgauge::reference
