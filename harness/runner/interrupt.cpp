#include "harness/runner/interrupt.h"

#include <csignal>

namespace opgauge {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

int interrupting_signal() { return caught_signal; }

std::optional<int> exit_status_of_interrupt() {
  return caught_signal == 0 ? std::nullopt : std::optional(128 + caught_signal);
}

}  // namespace opgauge
