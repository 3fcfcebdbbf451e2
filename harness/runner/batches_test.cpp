#include "harness/runner/batches.h"

#include <numeric>

#include <fmt/format.h>

#include "harness/test_support.h"

namespace opgauge {
namespace {

/// Negations of square matrices, of the sizes 1 to 200 and then `last`.
int busy_of_four_workers(int last) {
  std::vector<int> sizes(200);
  std::iota(sizes.begin(), sizes.end(), 1);
  sizes.push_back(last);
  const test::ScratchFolder folder;
  const Suite suite =
      load_suite(test::config_for(folder.write("f.json", fmt::format(R"({{"cases": [
      {{"name": "c", "op": "aten.neg.default", "args": {{"self": {{"shape": [
        {{"each": [{0}], "zip": "n"}}, {{"each": [{0}], "zip": "n"}}]}}}}}}]}})",
                                                                     fmt::join(sizes, ",")))));
  return plan_batches(suite, 4).busy_workers;
}

TEST(PlanOfBatches, KnowsWhenOneCaseLeavesTheOtherWorkersIdle) {
  EXPECT_EQ(busy_of_four_workers(201), 4);
  EXPECT_EQ(busy_of_four_workers(4000), 1);
}

}  // namespace
}  // namespace opgauge
