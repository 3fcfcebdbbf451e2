// Reads case files. It knows the format and nothing of the operators: `reference::bind` checks
// those.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "cases/case.h"

namespace opgauge {

/// The case files that `paths` name: each file itself, and the *.json files below each folder,
/// sorted, each once. In a folder it skips what is hidden and opgauge's other JSON files. Rejects a
/// path that does not exist.
std::vector<std::filesystem::path> find_case_files(const std::vector<std::filesystem::path>& paths);

/// Rejects a bad file with `FILE:LINE:COLUMN: cause`. Of a tensor file it reads the header alone.
std::vector<Case> read_case_file(const std::filesystem::path& file);

/// The same for the text of `file`, which need not exist.
std::vector<Case> parse_cases(std::string_view text, const std::filesystem::path& file);

}  // namespace opgauge
