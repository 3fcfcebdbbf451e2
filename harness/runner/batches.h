// The order of a suite's jobs, and which of them go to a worker together.
#pragma once

#include <deque>
#include <vector>

#include "harness/runner/job.h"
#include "harness/suite.h"

namespace opgauge {

/// A range of the jobs.
struct Batch {
  size_t first = 0;
  size_t count = 0;
};

struct Plan {
  std::vector<Job> jobs;
  std::deque<Batch> batches;

  /// How many workers the batches keep busy for as long as the longest takes.
  int busy_workers = 1;
};

/// Long cases come first, so that none is left for the end. Short ones stay in the order of their
/// files, so that a batch needs few pipelines. A case's layouts always stay together.
Plan plan_batches(const Suite& suite, int workers);

}  // namespace opgauge
