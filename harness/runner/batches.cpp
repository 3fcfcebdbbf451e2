#include "harness/runner/batches.h"

#include <algorithm>

#include "harness/case_cost.h"

namespace opgauge {
namespace {

constexpr size_t kMostJobsInABatch = 128;
constexpr int64_t kLargestBatchCost = 30'000'000;

}  // namespace

Plan plan_batches(const Suite& suite, int workers) {
  std::vector<std::pair<int64_t, const Case*>> by_cost;
  by_cost.reserve(suite.cases.size());
  for (const Case& each : suite.cases) by_cost.emplace_back(estimated_cost(each), &each);
  std::ranges::stable_sort(by_cost, std::greater(), [](const auto& entry) {
    return std::max(entry.first, kLargestBatchCost);
  });

  // A few cases are still spread over all workers, since each may have pipelines to compile.
  const size_t most_jobs = std::clamp<size_t>(suite.size() / (2 * workers), 1, kMostJobsInABatch);
  Plan plan;
  int64_t batch_cost = 0;
  int64_t longest = 1;
  int64_t total = 0;
  for (const auto& [cost, each] : by_cost) {
    if (plan.batches.empty() || plan.batches.back().count >= most_jobs ||
        batch_cost + cost > kLargestBatchCost) {
      plan.batches.push_back({plan.jobs.size(), 0});
      batch_cost = 0;
    }
    for (const Layout layout : each->layouts) plan.jobs.push_back({each, layout});
    plan.batches.back().count += each->layouts.size();
    batch_cost += cost;
    longest = std::max(longest, batch_cost);
    total += cost;
  }
  plan.busy_workers = static_cast<int>(std::clamp<int64_t>(total / longest, 1, workers));
  return plan;
}

}  // namespace opgauge
