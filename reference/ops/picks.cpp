#include "reference/ops/picks.h"

#include <algorithm>

#include "cases/error.h"
#include "reference/ops/arrays.h"
#include "reference/ops/dims.h"

namespace opgauge::reference {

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

}  // namespace opgauge::reference
