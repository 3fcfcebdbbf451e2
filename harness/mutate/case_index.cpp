#include "harness/mutate/case_index.h"

#include <algorithm>
#include <tuple>

#include "harness/case_cost.h"

namespace opgauge::mutate {

CaseIndex::CaseIndex(const Suite& suite) {
  std::vector<std::tuple<bool, int64_t, const Case*>> order;
  for (const Case& bound : suite.cases) {
    const bool is_smoke = !bound.written_as_graph && std::ranges::count(bound.tags, "smoke") > 0;
    order.emplace_back(!is_smoke, estimated_cost(bound) / (std::ssize(bound.layouts) + 1), &bound);
  }
  std::ranges::sort(order);
  for (const auto& [later, cost, bound] : order) {
    try {
      entries_.push_back({bound, builtin_kernels_of(bound->graph)});
    } catch (const Unsupported&) {
      // It runs no kernel.
    }
  }
}

std::vector<const Case*> CaseIndex::cases_for(const Target& target) const {
  const auto is_target = [&](const KernelUse& use) {
    return use.kernel == target.kernel &&
           (target.formulas.empty() || std::ranges::count(target.formulas, use.formula) > 0);
  };
  const std::string op = '.' + target.op + '.';
  std::vector<const Case*> cases;
  for (const auto& [bound, uses] : entries_) {
    if (std::ranges::none_of(uses, is_target)) continue;
    if (target.op.empty() || bound->op().find(op) != std::string::npos) cases.push_back(bound);
  }
  return cases;
}

}  // namespace opgauge::mutate
