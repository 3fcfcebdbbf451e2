// Which cases can show a fault: those whose plan dispatches its kernel and formula.
#pragma once

#include <set>
#include <vector>

#include "harness/mutate/mutant.h"
#include "harness/suite.h"
#include "vulkan/builtin/builtin.h"

namespace opgauge::mutate {

class CaseIndex {
 public:
  /// The suite must outlive this.
  explicit CaseIndex(const Suite& suite);

  /// Smoke cases first, and then from the cheapest on.
  std::vector<const Case*> cases_for(const Target& target) const;

 private:
  struct Entry {
    const Case* bound;
    std::set<KernelUse> uses;
  };
  std::vector<Entry> entries_;
};

}  // namespace opgauge::mutate
