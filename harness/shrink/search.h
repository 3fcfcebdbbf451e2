// The state of a shrinking: the smallest failing case so far, and the test of each smaller one.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "harness/runner/trial.h"

namespace opgauge {

struct FailingCase {
  Case source;
  Result result;
};

/// Whether both are failures of one sort: wrong values, lost precision, NaNs, the same crash...
bool fails_the_same_way(const Result& first, const Result& second);

/// Empty tensors have faults of their own, which a shrinking must not stray into.
bool has_empty_value(const Graph& graph);

class Search {
 public:
  using Deadline =
      std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

  Search(const Bench& bench, FailingCase start, Deadline deadline,
         std::function<void()> before_trial);

  /// An accepted offer replaces what this refers to.
  const Case& best() const { return accepted_.back().source; }
  const Result& result() const { return accepted_.back().result; }
  const RunConfig& config() const { return bench_.config; }
  uint64_t seed() const { return bench_.config.seed; }

  /// Makes the case the best one, if it is valid, simpler, and fails the same way.
  bool offer(Case candidate);

  bool is_out_of_time() const { return std::chrono::steady_clock::now() > deadline_; }
  size_t trials() const { return trials_; }

  /// From the first to the best.
  const std::vector<FailingCase>& accepted() const { return accepted_; }

 private:
  const Bench& bench_;
  Deadline deadline_;
  std::function<void()> before_trial_;
  std::vector<FailingCase> accepted_;
  size_t trials_ = 0;
};

// The passes. Each goes over the best case once, and offers simpler ones.
void shrink_runs(Search& search);
void shrink_nodes(Search& search);
void shrink_sizes(Search& search);
void shrink_ranks(Search& search);
void shrink_arguments(Search& search);
void shrink_by_chance(Search& search);
void shrink_values(Search& search);

}  // namespace opgauge
