// The commands, each of which prints its result and returns the exit status. command_line.cpp
// parses their arguments.
#pragma once

#include <filesystem>

#include "harness/config.h"

namespace opgauge {

/// Unless `known_failures_to_update` is empty, that file is made to agree with the run.
int run_command(RunConfig config, const std::filesystem::path& known_failures_to_update);
int validate_command(const RunConfig& config);
int export_command(const RunConfig& config);

int list_command(const RunConfig& config);
int ops_command(const RunConfig& config, bool with_schemas);
int devices_command();

int merge_command(const Paths& shards, const std::filesystem::path& out);
int diff_command(const std::filesystem::path& before, const std::filesystem::path& after);

}  // namespace opgauge
