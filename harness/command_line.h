// The command line, as a function. A delegate's own program is one call of it.
#pragma once

#include "vulkan/delegate.h"

// The CMake target opgauge::harness defines this for whatever links it.
#ifndef OPGAUGE_DATA_FOLDER
#define OPGAUGE_DATA_FOLDER ""
#endif

namespace opgauge {

/// Runs the command in `argv` with `delegate` as the default back end, and gives the exit status.
/// The bundled cases are taken from `data_folder` unless they are installed with the program.
int run_command_line(int argc, char** argv, const DelegateFactory& delegate,
                     const char* data_folder = OPGAUGE_DATA_FOLDER);

}  // namespace opgauge
