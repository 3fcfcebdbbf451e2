#include "harness/runner/scheduler.h"

#include <algorithm>
#include <list>
#include <sstream>

#include <poll.h>

#include "cases/error.h"
#include "harness/runner/batches.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/worker.h"
#include "reports/report.h"

namespace opgauge {
namespace {

using Clock = Activity::Clock;

constexpr int kPollMilliseconds = 50;

/// A GPU driver opens devices one at a time, some 0.2 s each. If all workers started together, none
/// would be ready until nearly all were.
constexpr size_t kMostStartingAtOnce = 2;

/// A batch whose worker died. Work is queued, so any of its jobs may be to blame; each runs again
/// alone. If none then dies, the death was real but does not repeat.
struct Inquiry {
  size_t suspect;
  std::string death;
  size_t jobs_left;
  bool repeated = false;
  std::optional<Result> suspects_result;
};

struct Assignment {
  Batch batch;
  std::shared_ptr<Inquiry> inquiry;
  bool is_retry = false;
};

struct WorkerSlot {
  std::shared_ptr<Activity> activity = Activity::make_shared_with_children();
  std::optional<ChildProcess> process;

  /// Until it is ready, and again once it is told to leave.
  std::optional<Clock::time_point> outside_cases_since = Clock::now();
  bool is_ready = false;
  bool has_ended = false;
  bool runs_one_job = false;

  /// The jobs that it has not reported yet.
  Assignment assignment;
  DelegateCounters counted;
};

class Scheduler {
 public:
  Scheduler(const Suite& suite, const RunConfig& config, const std::vector<ToleranceRule>& rules,
            const RunListener& listener)
      : config_(config), rules_(rules), listener_(listener) {
    Plan plan = plan_batches(suite, config.jobs);
    jobs_ = std::move(plan.jobs);
    for (const Batch& batch : plan.batches) waiting_.push_back({batch});
    worker_count_ = std::min<size_t>(config.jobs, waiting_.size());
    busy_workers_ = plan.busy_workers;
  }

  std::optional<DelegateCounters> run() {
    while ((!waiting_.empty() || !workers_.empty()) && interrupting_signal() == 0) {
      while (needs_another_worker()) start_worker();
      std::vector<pollfd> sockets;
      for (WorkerSlot& worker : workers_) {
        sockets.push_back({worker.process->channel().socket(), POLLIN});
      }
      poll(sockets.data(), sockets.size(), kPollMilliseconds);
      auto socket = sockets.begin();
      for (WorkerSlot& worker : workers_) {
        (socket++)->revents != 0 ? listen_to(worker) : check_deadline(worker);
      }
      workers_.remove_if([](const WorkerSlot& worker) { return worker.has_ended; });
    }
    return counters_;
  }

 private:
  /// Past the first few, a worker starts only if work would still be waiting when it is ready.
  bool needs_another_worker() const {
    const size_t starting = std::ranges::count(workers_, false, &WorkerSlot::is_ready);
    if (workers_.size() == worker_count_) return false;
    if (starting >= std::min(waiting_.size(), kMostStartingAtOnce)) return false;
    if (workers_.size() < kMostStartingAtOnce || !first_ready_) return true;
    const Clock::duration time_left =
        (Clock::now() - *first_ready_) * waiting_.size() / std::max<size_t>(assigned_, 1);
    return time_left > *first_ready_ - started_;
  }

  void start_worker() {
    WorkerSlot& worker = workers_.emplace_back();
    worker.process.emplace([&](Channel& channel) {
      prepare_worker_process(config_.jobs == 1 ? usable_cores() : busy_workers_);
      serve_jobs(channel, *worker.activity, jobs_, config_, rules_);
    });
  }

  void listen_to(WorkerSlot& worker) {
    Channel& channel = worker.process->channel();
    if (!channel.receive()) {
      const bool in_delegate =
          worker.activity->in_delegate_since.load() != Clock::time_point::max();
      const char* who =
          in_delegate || !worker.is_ready ? "the delegate" : "the worker, outside the delegate,";
      return bury(worker, Status::Crash,
                  fmt::format("{} ended with {}", who, worker.process->end()));
    }
    while (!worker.has_ended) {
      const std::optional<std::string> line = channel.take_line();
      if (!line) break;
      handle(worker, static_cast<Message>(line->front()), line->substr(1));
    }
  }

  void handle(WorkerSlot& worker, Message kind, const std::string& text) {
    switch (kind) {
      case Message::Ready:
        if (!first_ready_) {
          first_ready_ = Clock::now();
          listener_.on_device({text.substr(0, text.find('\t')), text.substr(text.find('\t') + 1)});
        }
        worker.is_ready = true;
        return assign(worker);
      case Message::Result:
        return report(worker.assignment, deserialize_result(text));
      case Message::Done:
        count(worker, text);
        return assign(worker);
      case Message::DeviceLost:
        return bury(worker, Status::Crash, "the device was lost: " + text);
      case Message::DeviceTimeout:
        return bury(worker, Status::Timeout, text);
      case Message::NoDevice:
        throw NoDevice(text);
      case Message::InvalidCase:
        throw InputError(text);
    }
  }

  void assign(WorkerSlot& worker) {
    if (listener_.has_enough()) std::erase_if(waiting_, std::not_fn(&Assignment::is_retry));
    Channel& channel = worker.process->channel();
    if (waiting_.empty()) {
      worker.outside_cases_since = Clock::now();
      channel.write("");
    } else {
      worker.outside_cases_since.reset();
      worker.assignment = std::move(waiting_.front());
      waiting_.pop_front();
      ++assigned_;
      const Batch& batch = worker.assignment.batch;
      worker.runs_one_job = batch.count == 1;
      worker.activity->job = batch.first;
      channel.write(fmt::format("{} {}", batch.first, batch.count));
    }
    channel.flush();
  }

  void count(WorkerSlot& worker, const std::string& text) {
    DelegateCounters total;
    if (!(std::istringstream(text) >> total.fences_created >> total.submits)) return;
    if (!counters_) counters_.emplace();
    counters_->fences_created += total.fences_created - worker.counted.fences_created;
    counters_->submits += total.submits - worker.counted.submits;
    worker.counted = total;
  }

  void check_deadline(WorkerSlot& worker) {
    const Clock::duration timeout = config_.delegate_config().deadline;
    const Clock::duration limit = worker.outside_cases_since
                                      ? std::max<Clock::duration>(timeout, kLeastTimeOutsideCases)
                                      : timeout;
    const Clock::time_point since =
        worker.outside_cases_since.value_or(worker.activity->in_delegate_since.load());
    if (since > Clock::now() - limit) return;
    bury(worker, Status::Timeout, describe_silence(limit));
  }

  /// Takes the result of the assignment's next job.
  void report(Assignment& assignment, Result result) {
    const size_t job = assignment.batch.first++;
    --assignment.batch.count;
    Inquiry* inquiry = assignment.inquiry.get();
    if (inquiry == nullptr) return listener_.on_result(std::move(result));

    if (job == inquiry->suspect) {
      inquiry->suspects_result = std::move(result);
    } else {
      listener_.on_result(std::move(result));
    }
    if (--inquiry->jobs_left > 0) return;
    listener_.on_result(
        inquiry->repeated
            ? *inquiry->suspects_result
            : result_of(
                  jobs_[inquiry->suspect], config_, Status::Flaky,
                  inquiry->death +
                      " in this case or one queued with it, but not when each ran again alone",
                  {.likely_cause = "crashes now and then"}));
  }

  void bury(WorkerSlot& worker, Status status, const std::string& death) {
    worker.has_ended = true;
    if (!worker.is_ready) throw NoDevice(death + " while it started");
    Assignment& assignment = worker.assignment;
    const auto [first, count] = assignment.batch;
    if (count == 0) return;
    if (worker.runs_one_job) {
      if (assignment.inquiry) assignment.inquiry->repeated = true;
      return report(assignment,
                    result_of(jobs_[first], config_, status, death,
                              {.likely_cause = status == Status::Crash ? "crash" : "hang"}));
    }
    // A batch may take longer than a case is allowed to with no job at fault, so a timeout that
    // does not repeat is no finding.
    std::shared_ptr<Inquiry> inquiry;
    if (status == Status::Crash) {
      const size_t suspect = std::clamp<size_t>(worker.activity->job, first, first + count - 1);
      inquiry = std::make_shared<Inquiry>(Inquiry{suspect, death, count});
    }
    for (size_t job = first + count; job-- > first;) waiting_.push_front({{job, 1}, inquiry, true});
  }

  const RunConfig& config_;
  const std::vector<ToleranceRule>& rules_;
  const RunListener& listener_;
  std::vector<Job> jobs_;
  std::deque<Assignment> waiting_;
  size_t worker_count_ = 0;
  int busy_workers_ = 0;
  std::list<WorkerSlot> workers_;
  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> first_ready_;
  size_t assigned_ = 0;
  std::optional<DelegateCounters> counters_;
};

}  // namespace

std::optional<DelegateCounters> run_in_workers(const Suite& suite, const RunConfig& config,
                                               const std::vector<ToleranceRule>& rules,
                                               const RunListener& listener) {
  return Scheduler(suite, config, rules, listener).run();
}

}  // namespace opgauge
