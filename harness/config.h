// Everything that decides a run, in one object. The command line and the project file fill it,
// and every runner takes it whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cases/generation.h"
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

  /// What `paths` would be without any on the command line.
  Paths usual_paths;
};

/// The fields that replace those of each case's GenerationConfig.
struct GenerationOverrides {
  std::optional<int64_t> seq_len;
  std::optional<int64_t> max_new_tokens;
  std::optional<double> temperature;
  std::optional<bool> echo;
  std::optional<bool> ignore_eos;
  std::optional<bool> warming;
  std::optional<int64_t> num_bos;
  std::optional<int64_t> num_eos;

  GenerationConfig applied_to(const GenerationConfig& own) const {
    return {seq_len.value_or(own.seq_len),         max_new_tokens.value_or(own.max_new_tokens),
            temperature.value_or(own.temperature), echo.value_or(own.echo),
            ignore_eos.value_or(own.ignore_eos),   warming.value_or(own.warming),
            num_bos.value_or(own.num_bos),         num_eos.value_or(own.num_eos)};
  }

  /// Calls `visit` with each field's option name, its purpose and the field.
  template <class Self, class Visit>
  static void for_each(Self& self, Visit visit) {
    visit("seq-len", "The most tokens in all; -1 for the context", self.seq_len);
    visit("max-new-tokens", "The most new tokens; -1 for all that fit", self.max_new_tokens);
    visit("temperature", "Of the sampling; 0 takes the likeliest token", self.temperature);
    visit("echo", "Whether the reported tokens start with the prompt", self.echo);
    visit("ignore-eos", "Whether to go on after an end token", self.ignore_eos);
    visit("warming", "Whether a warm-up generation comes first", self.warming);
    visit("num-bos", "Begin tokens before the prompt", self.num_bos);
    visit("num-eos", "End tokens after the prompt", self.num_eos);
  }
};

/// What a run is on.
struct Platform {
  std::string architecture;
  std::string delegate;
  std::string driver;
};

struct RunConfig {
  Selection selection;
  uint64_t seed = 0;
  GenerationOverrides generation;

  DelegateFactory delegate;
  std::string device;

  /// Files, or folders of them. Between equally specific rules the later wins.
  Paths tolerances;
  Paths known_failures;

  /// Of the bundled suites, tolerances and known failures.
  std::filesystem::path data_folder;

  /// Decides which rules and known failures apply.
  std::string architecture = host_architecture();

  int jobs = usable_cores();
  double timeout_seconds = 60;

  /// How often each case runs; the results must agree bit for bit.
  int repeat = 1;

  std::filesystem::path out = "opgauge-report";

  /// The words that start a replay command, before the case's file and id are added.
  std::vector<std::string> replay_words = {"opgauge", "run"};

  Platform platform(const DeviceInfo& opened) const {
    return {architecture, delegate.name, opened.driver};
  }

  DelegateConfig delegate_config() const {
    const std::chrono::duration<double> timeout(timeout_seconds);
    return {device, std::chrono::ceil<std::chrono::milliseconds>(timeout)};
  }
};

}  // namespace opgauge
