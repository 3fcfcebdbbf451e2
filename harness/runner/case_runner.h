// Runs jobs through a delegate in this process, and judges them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/runner/job.h"
#include "harness/runner/performance.h"

namespace opgauge {

/// In a handler: what the delegate threw, of whatever type.
std::string describe_current_exception();

class CaseRunner {
 public:
  /// Told the job's position as a call into the delegate starts, and nothing as it ends.
  using Watch = std::function<void(std::optional<size_t> position)>;
  using Report = std::function<void(size_t position, Result result)>;

  /// The arguments must outlive this.
  CaseRunner(
      const RunConfig& config, Delegate& delegate, const std::vector<ToleranceRule>& rules,
      Watch watch = [](std::optional<size_t>) {});

  /// Reports each job, in order. Small jobs are queued together, so that the device gets few
  /// submissions and works while the reference does. DeviceLost and DeviceTimeout pass through, as
  /// does the InputError of a case that turns out to be invalid.
  void run(std::span<const Job> jobs, const Report& report);

 private:
  struct Attempt;

  Attempt start(const Job& job, size_t position, std::shared_ptr<Script> script);
  void finish(Attempt& attempt);
  bool needs_traces(Attempt& attempt);
  Result judge(const Attempt& attempt);
  Result conclude(Attempt& attempt);

  const RunConfig& config_;
  Delegate& delegate_;
  Tolerances tolerances_;
  Watch watch_;
};

}  // namespace opgauge
