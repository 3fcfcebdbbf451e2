// The commands, each of which prints its result and returns the exit status. command_line.cpp
// parses their arguments.
#pragma once

#include <filesystem>

#include "harness/config.h"

namespace opgauge {

struct FuzzBudget;

/// So that a folder that cannot be written is found before the run, not after it.
void make_report_folder(const std::filesystem::path& folder);

/// Unless `known_failures_to_update` is empty, that file is made to agree with the run.
int run_command(RunConfig config, const std::filesystem::path& known_failures_to_update);
int validate_command(const RunConfig& config);
int export_command(const RunConfig& config);

struct CalibrateOptions {
  int seeds = 8;
  std::string file;
  bool write = false;
};
int calibrate_command(RunConfig config, const CalibrateOptions& options);

struct SweepOptions {
  std::string op;
  std::string dtype = "float16";
  std::string layout = "buffer";
  std::vector<std::string> arguments;

  /// As it was typed, for the replay command.
  std::vector<std::string> command_line;
};
int sweep_command(RunConfig config, const SweepOptions& options);

int explain_command(const RunConfig& config, const std::string& id);
int shrink_command(const RunConfig& config, const std::string& id,
                   const std::filesystem::path& file, double seconds);
int fuzz_command(const RunConfig& config, const FuzzBudget& budget,
                 const std::vector<std::string>& typed_paths);

struct MutantChoice {
  std::vector<std::string> patterns;

  /// 0 for all.
  size_t sample = 0;
  bool only_list = false;
};
int mutate_command(RunConfig config, const MutantChoice& choice);

int list_command(const RunConfig& config);
int ops_command(const RunConfig& config, bool with_schemas);
int devices_command();

int merge_command(const Paths& shards, const std::filesystem::path& out);
int diff_command(const std::filesystem::path& before, const std::filesystem::path& after);

}  // namespace opgauge
