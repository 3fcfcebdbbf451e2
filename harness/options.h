// The options as typed, and how they, the project file and the bundled data make a RunConfig.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/config.h"

namespace opgauge {

/// What the program itself brings.
struct ProgramInfo {
  /// As it was called, for replay commands.
  std::string name;
  DelegateFactory delegate;
  std::filesystem::path data_folder;
};

struct Options {
  using Words = std::vector<std::string>;

  Words paths;
  Words ops;
  Words dtypes;
  Words layouts;
  Words tags;
  Words excluded_tags;
  Words filters;
  std::string shard = "1/1";
  uint64_t seed = 0;
  GenerationOverrides generation;
  std::string project;

  std::string delegate;
  std::string device;
  int jobs = usable_cores();
  std::optional<double> timeout_seconds;
  int repeat = 1;
  std::string out;
  Words tolerances;
  Words known_failures;
  std::string known_failures_to_update;
  bool ignore_known_failures = false;
};

/// The delegate that was asked for lives in another program, which must take over.
struct OtherProgram {
  std::string delegate;
};

/// Rejects a bad option or project file. Throws OtherProgram.
RunConfig make_config(const Options& options, const ProgramInfo& program);

/// Replaces this process with the program of that delegate: `opgauge-NAME`, beside this program or
/// on the PATH. Rejects if there is none.
[[noreturn]] void hand_over(const OtherProgram& other, char** argv);

}  // namespace opgauge
