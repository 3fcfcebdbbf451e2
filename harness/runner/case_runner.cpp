#include "harness/runner/case_runner.h"

#include <chrono>
#include <cstdlib>
#include <deque>

#include <cxxabi.h>

#include "cases/error.h"
#include "harness/case_cost.h"
#include "harness/verdict/case_review.h"

namespace opgauge {
namespace {

/// The elements of the jobs that are on the device at once. A larger job is there alone.
constexpr int64_t kElementsInFlight = 1 << 19;

/// Back ends throw types that derive from nothing; their name is all that can be shown.
std::string type_of_current_exception() {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

class Stopwatch {
 public:
  explicit Stopwatch(double& total) : total_(total) {}
  ~Stopwatch() { total_ += std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  double& total_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

std::string describe_current_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "the delegate threw a value of type " + type_of_current_exception();
  }
}

/// One performance of a job, which ends in outputs or in what the delegate threw.
struct CaseRunner::Attempt {
  Job job;
  size_t position;
  std::shared_ptr<Script> script;
  std::unique_ptr<Performance> performance;
  std::vector<Outputs> outputs;
  std::optional<Status> stopped_with;
  std::string message;
  double seconds = 0;

  template <class Call>
  void call_delegate(const Watch& watch, Call call) {
    const Stopwatch stopwatch(seconds);
    watch(position);
    try {
      call();
    } catch (const DeviceLost&) {
      throw;
    } catch (const DeviceTimeout&) {
      throw;
    } catch (const Unsupported& refusal) {
      stop(Status::Unsupported, refusal.what());
    } catch (...) {
      stop(Status::Fail, describe_current_exception());
    }
    watch(std::nullopt);
  }

  void stop(Status status, std::string why) {
    stopped_with = status;
    message = why.empty() ? "the delegate gave no reason" : std::move(why);
    performance.reset();
  }
};

CaseRunner::CaseRunner(const RunConfig& config, Delegate& delegate,
                       const std::vector<ToleranceRule>& rules, Watch watch)
    : config_(config),
      delegate_(delegate),
      tolerances_(rules, config.platform(delegate.device())),
      watch_(std::move(watch)) {}

void CaseRunner::run(std::span<const Job> jobs, const Report& report) {
  std::shared_ptr<Script> script;
  for (size_t next = 0; next < jobs.size();) {
    std::deque<Attempt> in_flight;
    for (int64_t elements = 0; next < jobs.size() && elements < kElementsInFlight; ++next) {
      const Case& source = *jobs[next].source;
      if (!script || &script->source() != &source)
        script = std::make_shared<Script>(source, config_);
      in_flight.push_back(start(jobs[next], next, script));
      elements += element_total(source.graph);
    }
    in_flight.back().call_delegate(watch_, [&] { delegate_.flush(); });
    for (; !in_flight.empty(); in_flight.pop_front()) {
      Attempt& attempt = in_flight.front();
      try {
        report(attempt.position, conclude(attempt));
      } catch (const InputError& error) {
        const Case& invalid = *attempt.job.source;
        reject("{}: {} (in {})", invalid.origin.locate(), error.what(), invalid.name);
      }
    }
  }
}

CaseRunner::Attempt CaseRunner::start(const Job& job, size_t position,
                                      std::shared_ptr<Script> script) {
  Attempt attempt{job, position, std::move(script)};
  attempt.call_delegate(watch_, [&] {
    attempt.performance = std::make_unique<Performance>(delegate_, *attempt.script, job.layout);
  });
  return attempt;
}

void CaseRunner::finish(Attempt& attempt) {
  if (attempt.stopped_with) return;
  Script& script = *attempt.script;
  {
    // Before the wait, so that the reference and the device work at the same time.
    const Stopwatch stopwatch(attempt.seconds);
    script[0].first_reference_output(tolerances_, attempt.job.layout);
  }
  attempt.call_delegate(watch_, [&] { attempt.outputs = attempt.performance->read(); });
  if (attempt.stopped_with || !needs_traces(attempt)) return;
  attempt.call_delegate(watch_, [&] { attempt.performance->add_traces(attempt.outputs); });
}

bool CaseRunner::needs_traces(Attempt& attempt) {
  const Stopwatch stopwatch(attempt.seconds);
  return attempt.script->needs_traces(attempt.outputs, tolerances_, attempt.job.layout);
}

Result CaseRunner::judge(const Attempt& attempt) {
  const Job& job = attempt.job;
  if (attempt.stopped_with) {
    return result_of(job, config_, *attempt.stopped_with, attempt.message,
                     {.likely_cause = "the delegate raised an error"});
  }
  Script& script = *attempt.script;
  Judgement all;
  for (size_t run = 0; run < script.size(); ++run) {
    Judgement one = script[run].judge(attempt.outputs[run], tolerances_, job.layout);
    if (one.failed()) one.message = script.describe_failure(run, attempt.outputs[run], one.message);
    all.include(std::move(one));
  }
  if (script.judgement_of_expected().failed()) all.include(script.judgement_of_expected());
  all.details.tokens = script.tokens();
  Result result = result_of(job, config_, all.failed() ? Status::Fail : Status::Pass,
                            std::move(all.message), std::move(all.details));
  result.error_ratio = all.error_ratio;
  result.max_ulp = all.max_ulp;
  result.bound_used = all.bound_used;
  result.worst_element = all.worst_element;
  result.rule = std::move(all.rule);
  result.warning =
      warning_about(*job.source, script[0].first_reference_output(tolerances_, job.layout));
  return result;
}

Result CaseRunner::conclude(Attempt& attempt) {
  finish(attempt);
  Result result;
  {
    const Stopwatch stopwatch(attempt.seconds);
    result = judge(attempt);
  }
  const int attempts = result.status == Status::Unsupported ? 1
                       : result.status == Status::Fail      ? std::max(config_.repeat, 2)
                                                            : config_.repeat;
  for (int number = 2; number <= attempts; ++number) {
    Attempt again = start(attempt.job, attempt.position, attempt.script);
    finish(again);
    attempt.seconds += again.seconds;
    if (again.stopped_with == attempt.stopped_with && again.outputs == attempt.outputs) continue;

    if (result.status != Status::Fail) result = judge(again);
    Result flaky = result_of(
        attempt.job, config_, Status::Flaky,
        fmt::format("run {} gave other results than run 1; {}", number,
                    result.status == Status::Pass ? "both are within tolerance" : result.message),
        result.details ? *result.details : Details{.likely_cause = "differs from run to run"});
    result.status = flaky.status;
    result.message = std::move(flaky.message);
    result.details = std::move(flaky.details);
    break;
  }
  result.seconds = attempt.seconds;
  return result;
}

}  // namespace opgauge
