// opgauge.json: a team's own cases, tolerances and known failures, so that a run needs no flags.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/config.h"

namespace opgauge {

/// Paths are as the file gives them, from the file's folder.
struct Project {
  Paths cases;
  bool bundled_cases = true;
  Paths tolerances;
  Paths known_failures;
  std::optional<std::string> delegate;
  std::optional<std::string> device;
  std::optional<double> timeout_seconds;
  std::optional<std::filesystem::path> out;
};

/// The opgauge.json of `folder` or of the nearest folder above it.
std::optional<std::filesystem::path> find_project_file(const std::filesystem::path& folder);

/// Rejects a bad file, and a path that does not exist unless it is `to_be_written`.
Project read_project(const std::filesystem::path& file, const std::filesystem::path& to_be_written);

}  // namespace opgauge
