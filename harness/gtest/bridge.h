// Every case as a GoogleTest test, so that --gtest_filter, sharding, CTest and IDEs work.
#pragma once

#include "harness/command_line.h"

namespace opgauge {

/// The whole of a test program's `main`. What GoogleTest leaves of `argv` names case files or
/// folders; without any it takes the project file's cases and the bundled suite.
int run_as_google_tests(int argc, char** argv, const DelegateFactory& delegate,
                        const char* data_folder = OPGAUGE_DATA_FOLDER);

}  // namespace opgauge
