// The options that several commands take. It is a header, and only command_line.cpp includes it,
// because CLI11 takes long to compile.
#pragma once

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "harness/options.h"

namespace opgauge {

/// An option that may be given many times, and takes one word each time.
inline CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                                   Options::Words& words, const std::string& type,
                                   const std::string& purpose) {
  return command.add_option(name, words, purpose)->type_name(type)->allow_extra_args(false);
}

inline void add_paths(CLI::App& command, Options& options) {
  command.add_option("PATH", options.paths, "Case files or folders; by default the bundled suite");
}

inline void add_kinds(CLI::App& command, Options& options) {
  add_repeatable(command, "--op", options.ops, "NAME", "Such as aten.add.Tensor, add or graph")
      ->delimiter(',');
  add_repeatable(command, "--dtype", options.dtypes, "T", "Such as float16")->delimiter(',');
  add_repeatable(command, "--layout", options.layouts, "L", "Such as buffer or channels_packed")
      ->delimiter(',');
}

inline void add_common(CLI::App& command, Options& options) {
  command.add_option("--seed", options.seed, "Of the generated inputs; by default 0")
      ->type_name("N");
  command.add_option("-j,--jobs", options.jobs, "Workers; by default one for each core")
      ->check(CLI::Range(1, 1024));
  command.add_option("--project", options.project, "By default the nearest opgauge.json")
      ->type_name("FILE");
}

inline void add_selection(CLI::App& command, Options& options) {
  add_paths(command, options);
  add_kinds(command, options);
  add_repeatable(command, "--tag", options.tags, "T", "Such as smoke, special or large")
      ->delimiter(',');
  add_repeatable(command, "--skip-tag", options.excluded_tags, "T", "Leave out cases with this tag")
      ->delimiter(',');
  add_repeatable(command, "--filter", options.filters, "GLOB", "Ids that match this");
  command.add_option("--shard", options.shard, "Part I of N, of about equal cost")
      ->type_name("I/N");
  add_common(command, options);
}

inline void add_delegate(CLI::App& command, Options& options) {
  command
      .add_option("--delegate", options.delegate, "builtin, executorch, ggml, files or your own")
      ->type_name("NAME");
  command.add_option("--device", options.device, "An index from `devices`, or part of a name")
      ->type_name("DEVICE");
  command.add_option("--timeout", options.timeout_seconds, "For one case; by default 60")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, kLongestTimeoutSeconds).description(""));
  add_repeatable(command, "--tolerances", options.tolerances, "PATH", "More tolerance rules");
}

inline void add_generation(CLI::App& command, Options& options) {
  GenerationOverrides::for_each(
      options.generation,
      [&]<class T>(const std::string& name, const char* purpose, std::optional<T>& field) {
        CLI::Option* option = nullptr;
        if constexpr (std::is_same_v<T, bool>) {
          option = command.add_flag_function(
              fmt::format("--{0},!--no-{0}", name), [&field](int64_t count) { field = count > 0; },
              purpose);
        } else {
          option = command.add_option("--" + name, field, purpose);
        }
        option->group("In place of a generation case's own config");
      });
}

inline void add_known_failures(CLI::App& command, Options& options) {
  add_repeatable(command, "--known-failures", options.known_failures, "PATH",
                 "More known failures");
  command.add_flag("--ignore-known-failures", options.ignore_known_failures,
                   "Report every failure as one");
}

inline CLI::Option* add_out(CLI::App& command, Options& options, const std::string& purpose) {
  return command.add_option("--out", options.out, purpose)->type_name("DIR");
}

}  // namespace opgauge
