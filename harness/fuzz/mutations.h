// Random changes to a case. None knows an op: each follows the signature, or borrows from another
// case of the same op, whose author has kept to the op's domain.
#pragma once

#include <vector>

#include "cases/case.h"
#include "harness/edits/dice.h"

namespace opgauge {

/// The bound cases of one op.
using Relatives = std::vector<const Case*>;

/// Each changes the graph and the sources, and may leave them invalid or unbound.
using Mutation = void (*)(Case& drawn, const Relatives& relatives, Dice& dice);

void mutate_size(Case& drawn, const Relatives& relatives, Dice& dice);

/// Sizes and arguments most often; also ranks, fills, dtypes and layouts.
Mutation pick_mutation(Dice& dice);

/// Makes a case run at smaller shapes too, if its inputs are generated.
void add_resize(Case& drawn, Dice& dice);

}  // namespace opgauge
