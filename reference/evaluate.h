// Runs one node of a bound graph through the reference.
#pragma once

#include <span>

#include "cases/graph.h"
#include "reference/estimate.h"
#include "reference/precision.h"

namespace opgauge::reference {

/// `Float` is the reference. `Double` is the arbiter that tells which side is off.
enum class Scalar { Float, Double };

/// `values` holds, by id, the data of at least the node's inputs. Rejects data that PyTorch would,
/// such as an index out of range.
Estimates evaluate(const Graph& graph, const Node& node, std::span<const Tensor> values,
                   Scalar scalar, const Precision& precision = kFloat32Arithmetic);

}  // namespace opgauge::reference
