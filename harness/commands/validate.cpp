#include <algorithm>

#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/parallel.h"
#include "harness/runner/run_suite.h"
#include "harness/runner/script.h"
#include "harness/verdict/case_review.h"
#include "reports/console.h"
#include "reports/text.h"

namespace opgauge {
namespace {

struct Review {
  Judgement against_expected;
  std::string warning;
};

Review review(const Case& bound, const RunConfig& config) {
  try {
    Script script(bound, config);
    Tolerances no_rules({}, {});
    Review found{script.judgement_of_expected()};
    for (size_t run = 0; run < script.size(); ++run) {
      const Tensor& output = script[run].first_reference_output(no_rules, Layout::Buffer);
      if (run == 0) found.warning = warning_about(bound, output);
    }
    return found;
  } catch (const InputError& error) {
    reject("{}: {} (in {})", bound.origin.locate(), error.what(), bound.name);
  }
}

Result disagreement(const Case& bound, const Judgement& judgement) {
  return {.id = bound.id(bound.layouts.front()),
          .op = bound.op(),
          .dtype = bound.dtype,
          .status = Status::Fail,
          .message = judgement.message,
          .error_ratio = judgement.error_ratio,
          .max_ulp = judgement.max_ulp,
          .rule = judgement.rule,
          .details = std::make_shared<const Details>(judgement.details)};
}

}  // namespace

int validate_command(const RunConfig& config) {
  // Read for their errors alone.
  const Standards standards(config);
  const Suite suite = load_nonempty_suite(config);
  std::vector<Review> reviews(suite.cases.size());
  parallel_for(reviews.size(), config.jobs,
               [&](size_t i) { reviews[i] = review(suite.cases[i], config); });

  size_t with_expected = 0;
  size_t failed = 0;
  for (size_t i = 0; i < reviews.size(); ++i) {
    const Case& each = suite.cases[i];
    with_expected += each.expected.empty() ? 0 : each.layouts.size();
    if (!reviews[i].warning.empty()) fmt::print("warning: {}: {}\n", each.name, reviews[i].warning);
    if (reviews[i].against_expected.failed()) {
      failed += each.layouts.size();
      fmt::print("{}\n", describe(disagreement(each, reviews[i].against_expected), {}));
    }
  }
  fmt::print("The reference ran on {}, and was held against `expected` in {}.\n",
             counted(suite.size(), "case"), with_expected);
  fmt::print("{} passed, {} failed\n", suite.size() - failed, failed);
  return failed == 0 ? 0 : 1;
}

}  // namespace opgauge
