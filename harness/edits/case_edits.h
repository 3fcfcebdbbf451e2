// New cases made from a bound one, for `shrink`, `fuzz` and the experiments of `explain`.
#pragma once

#include <functional>
#include <vector>

#include "cases/case.h"
#include "harness/runner/script.h"

namespace opgauge {

/// The part of `tensor` that starts at `origin` and has `shape`. Past an edge it starts over.
Tensor window(const Tensor& tensor, const Shape& origin, const Shape& shape);

TensorSource inline_source(const Tensor& data);

/// One run of a case, as a case of its own with inline data.
Case run_as_case(Script& script, size_t run);

/// The case with only the nodes marked in `kept`, and only the inputs that they read. What they
/// read from a dropped node becomes an input, for which `source_of` is asked.
Case with_nodes(const Case& bound, const std::vector<bool>& kept,
                const std::function<TensorSource(ValueId)>& source_of);

/// Also gives a single op new outputs, in case their number has changed, once it is bound again.
Case without_unread_inputs(const Case& edited);

/// Gives data for an input of indices, all below `limit`.
using IndexSource = std::function<Tensor(size_t input, int64_t limit)>;

/// Replaces the inline indices that the graph's shapes no longer admit.
void refit_indices(Case& edited, const IndexSource& indices_below);

/// Binds the case at each of its sizes; false if it is not valid.
bool try_to_bind(Case& edited, uint64_t seed);

}  // namespace opgauge
