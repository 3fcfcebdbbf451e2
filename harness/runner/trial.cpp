#include "harness/runner/trial.h"

#include "harness/runner/case_runner.h"

namespace opgauge {

Result Bench::judge(const Case& bound) const {
  const Job job = {&bound, bound.layouts.front()};
  try {
    Result judged;
    CaseRunner(config, delegate, rules).run({&job, 1}, [&](size_t /*position*/, Result result) {
      judged = std::move(result);
    });
    // A crash as the program was destroyed belongs to this case.
    delegate.flush();
    return judged;
  } catch (const DeviceLost& error) {
    return result_of(job, config, Status::Crash, error.what(), {.likely_cause = "crash"});
  } catch (const DeviceTimeout& error) {
    return result_of(job, config, Status::Timeout, error.what(), {.likely_cause = "hang"});
  }
}

}  // namespace opgauge
