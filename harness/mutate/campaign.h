// Many mutants, tried side by side in worker processes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/mutate/case_index.h"
#include "harness/mutate/mutant_trial.h"

namespace opgauge::mutate {

/// Of the mutants that some case can show, those that match a pattern by name, family or kind, if
/// there are patterns; and of those a sample, unless its size is 0. Rejects if none is left.
std::vector<Mutant> select_mutants(const CaseIndex& index, const std::vector<std::string>& patterns,
                                   size_t sample, uint64_t seed);

struct Scored {
  Mutant mutant;
  Outcome outcome;
};

/// In the order of `mutants`. After an interrupt, only those that were done.
std::vector<Scored> try_mutants(const std::vector<Mutant>& mutants, const CaseIndex& index,
                                const RunConfig& config,
                                const std::function<void(const Scored&)>& on_scored);

}  // namespace opgauge::mutate
