// What happens in a worker process, and what it tells the scheduler.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "harness/runner/child_process.h"
#include "harness/runner/job.h"
#include "harness/verdict/tolerances.h"

namespace opgauge {

/// The first letter of a line from a worker. It is sent `FIRST COUNT`, a range of the jobs, and an
/// empty line when there are no more.
enum class Message : char {
  /// The device's name and driver, with a tab between them.
  Ready = 'I',
  NoDevice = 'N',
  /// The result of the range's next job.
  Result = 'R',
  /// The range is done. It has the delegate's counters, if there are any.
  Done = 'D',
  DeviceLost = 'L',
  DeviceTimeout = 'T',
  InvalidCase = 'E'
};

/// In memory that the two processes share, so that it can be read when the worker no longer
/// answers.
struct Activity {
  using Clock = std::chrono::steady_clock;

  /// When the call into the delegate began that has not yet ended; the maximum if there is none.
  std::atomic<Clock::time_point> in_delegate_since = Clock::time_point::max();

  /// The job that last called the delegate.
  std::atomic<size_t> job = 0;

  static std::shared_ptr<Activity> make_shared_with_children();
};

/// For making and destroying a delegate, which `--timeout` is not about.
inline constexpr std::chrono::seconds kLeastTimeOutsideCases(60);

/// The message of a timeout.
std::string describe_silence(std::chrono::duration<double> limit);

/// Sets a child process up for running a delegate: one of `workers` that share the machine.
void prepare_worker_process(int workers);

/// The whole life of a worker.
void serve_jobs(Channel& channel, Activity& activity, std::span<const Job> jobs,
                const RunConfig& config, const std::vector<ToleranceRule>& rules);

}  // namespace opgauge
