#include "harness/runner/worker.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <malloc.h>
#include <sys/mman.h>

#include "cases/error.h"
#include "harness/runner/case_runner.h"
#include "reports/report.h"

namespace opgauge {
namespace {

void tell(Channel& channel, Message kind, std::string text) {
  std::ranges::replace(text, '\n', ' ');
  channel.write(static_cast<char>(kind) + text);
}

/// The delegate cannot be trusted to shut down, so the process ends here.
[[noreturn]] void give_up(Channel& channel, Message kind, const std::string& why) {
  tell(channel, kind, why);
  channel.flush();
  std::_Exit(1);
}

std::string counters_of(const Delegate& delegate) {
  const std::optional<DelegateCounters> counters = delegate.counters();
  return counters ? fmt::format("{} {}", counters->fences_created, counters->submits) : "";
}

std::unique_ptr<Delegate> create_delegate(Channel& channel, const RunConfig& config) {
  try {
    std::unique_ptr<Delegate> delegate = config.delegate.create(config.delegate_config());
    tell(channel, Message::Ready, delegate->device().name + '\t' + delegate->device().driver);
    channel.flush();
    return delegate;
  } catch (const std::exception& error) {
    give_up(channel, Message::NoDevice, error.what());
  }
}

}  // namespace

std::shared_ptr<Activity> Activity::make_shared_with_children() {
  void* memory =
      mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {new (memory) Activity, [](Activity* activity) { munmap(activity, sizeof(Activity)); }};
}

std::string describe_silence(std::chrono::duration<double> limit) {
  return fmt::format("the delegate gave no answer within {:g} s", limit.count());
}

void prepare_worker_process(int workers) {
  // Lavapipe's own threads cost more than a small dispatch does, and help only on idle cores.
  if (2 * workers > usable_cores()) setenv("LP_NUM_THREADS", "0", 0);

  // Freed tensors stay in the process, so that the next case does not fault their pages in again.
  constexpr int kKeptBytes = 1 << 30;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, kKeptBytes);
}

void serve_jobs(Channel& channel, Activity& activity, std::span<const Job> jobs,
                const RunConfig& config, const std::vector<ToleranceRule>& rules) {
  const std::unique_ptr<Delegate> delegate = create_delegate(channel, config);
  size_t first = 0;
  size_t count = 0;
  CaseRunner runner(config, *delegate, rules, [&](std::optional<size_t> position) {
    if (position) activity.job = first + *position;
    activity.in_delegate_since =
        position ? Activity::Clock::now() : Activity::Clock::time_point::max();
  });
  while (std::istringstream(channel.read_line().value_or("")) >> first >> count) {
    try {
      runner.run(jobs.subspan(first, count), [&](size_t /*position*/, const Result& result) {
        tell(channel, Message::Result, serialize(result));
      });
    } catch (const DeviceLost& error) {
      give_up(channel, Message::DeviceLost, error.what());
    } catch (const DeviceTimeout& error) {
      give_up(channel, Message::DeviceTimeout, error.what());
    } catch (const InputError& error) {
      give_up(channel, Message::InvalidCase, error.what());
    }
    tell(channel, Message::Done, counters_of(*delegate));
    channel.flush();
  }
}

}  // namespace opgauge
