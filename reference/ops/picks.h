// Picking elements by tensors of indices, for indexing.cpp and advanced_index.cpp.
#pragma once

#include <vector>

#include "reference/call.h"

namespace opgauge::reference {

/// The indices as int64, if their data is known. Rejects a dtype that cannot index.
Tensor known_indices(const Call& call, ValueId indices);
void check_index_range(const Tensor& indices, int64_t lowest, int64_t size);

/// The elements of `source` as runs of `run` elements: for each of `outer` equal parts of it in
/// turn, the runs that `picks` numbers.
Tensor pick_runs(const Tensor& source, int64_t outer, const Tensor& picks, int64_t run,
                 const Shape& shape);

/// The elements of the dims before `dim`, and of those from it on.
int64_t count_before(const Shape& shape, int64_t dim);
int64_t count_from(const Shape& shape, int64_t dim);

/// The row-major positions in `sizes` of one tensor of coordinates a dim, broadcast to `shape`. A
/// negative coordinate counts from the end.
Tensor flat_positions(const std::vector<Tensor>& coordinates, const Shape& sizes,
                      const Shape& shape);

}  // namespace opgauge::reference
