// Everything that decides a run, in one object. The command line and the project file fill it,
// and every runner takes it whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/host.h"
#include "vulkan/delegate.h"

namespace opgauge {

using Paths = std::vector<std::filesystem::path>;

inline constexpr double kLongestTimeoutSeconds = 1e6;

/// A case is selected if it matches one entry of every list that is not empty.
struct Selection {
  Paths paths;

  /// Full names, or short ones such as `add`, which takes every overload; or `graph`.
  std::vector<std::string> ops;
  std::vector<DType> dtypes;
  std::vector<Layout> layouts;
  std::vector<std::string> tags;
  std::vector<std::string> excluded_tags;
  std::vector<std::string> id_patterns;

  /// From 1.
  int shard_index = 1;
  int shard_count = 1;
};

struct RunConfig {
  Selection selection;
  uint64_t seed = 0;

  DelegateFactory delegate;
  std::string device;
  std::filesystem::path cache_folder;

  /// Files, or folders of them. Between equally specific rules the later wins.
  Paths tolerances;
  Paths known_failures;

  /// Decides which rules and known failures apply.
  std::string architecture = host_architecture();

  int jobs = usable_cores();
  double timeout_seconds = 60;

  /// How often each case runs; the results must agree bit for bit.
  int repeat = 1;

  std::filesystem::path out = "opgauge-report";

  /// The words that start a replay command, before the case's file and id are added.
  std::vector<std::string> replay_words = {"opgauge", "run"};

  DelegateConfig delegate_config() const {
    const std::chrono::duration<double> timeout(timeout_seconds);
    return {device, std::chrono::ceil<std::chrono::milliseconds>(timeout), cache_folder};
  }
};

}  // namespace opgauge
