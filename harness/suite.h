// The cases of a run: read, checked, selected and sharded, all before anything runs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cases/case.h"
#include "harness/config.h"

namespace opgauge {

struct Suite {
  /// Bound, in the order of their files, each with its selected layouts alone.
  std::vector<Case> cases;

  /// A hash of the ids that were selected, before sharding.
  std::string selection_hash;

  /// The number of ids: one for each layout of each case.
  size_t size() const;

  /// In the order of the cases and their layouts.
  std::vector<std::string> ids() const;

  /// Leaves out each layout of each case that is not `wanted`.
  void keep_only(const std::function<bool(const Case&, Layout)>& wanted);
};

/// Rejects a bad file, an id that two files share, and a selection that names an unknown op or tag.
Suite load_suite(const RunConfig& config);

/// The same, but an empty selection is rejected too.
Suite load_nonempty_suite(const RunConfig& config);

/// Every case of the selection's paths and of the usual ones, selected or not. One may occur twice.
Suite load_all_cases(RunConfig config);

/// The case with this id, in that layout alone. Rejects an unknown id, and names the nearest.
Case load_case(RunConfig config, const std::string& id);

}  // namespace opgauge
