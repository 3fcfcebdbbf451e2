// Whole files, in and out.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace opgauge {

/// Rejects what cannot be read, with the file and the system's reason.
std::string read_file(const std::filesystem::path& file);

/// Makes the folders and replaces the file in one step. If that fails, as on a full disk, it
/// rejects, and the old file survives.
void replace_file(const std::filesystem::path& file, std::string_view content);

}  // namespace opgauge
