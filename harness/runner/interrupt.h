// Ctrl-C and SIGTERM, turned into a flag so that a run can still write what it has.
#pragma once

#include <optional>

namespace opgauge {

/// From now on these signals only set the flag, and a closed pipe only fails the write.
void catch_interrupts();

/// The signal that came, or 0.
int interrupting_signal();

/// What a shell reports for that signal, if one came.
std::optional<int> exit_status_of_interrupt();

}  // namespace opgauge
