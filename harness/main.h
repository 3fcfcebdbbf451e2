// The command line, as a function. A delegate's own program is one call of it.
#pragma once

#include "vulkan/delegate.h"

namespace opgauge {

/// Runs the command in `argv` with `delegate` as the default back end, and gives the exit status.
int run_command_line(int argc, char** argv, const DelegateFactory& delegate);

}  // namespace opgauge
