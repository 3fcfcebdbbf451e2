// Files, in and out.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace opgauge {

/// Rejects what cannot be read, with the file and the system's reason.
std::string read_file(const std::filesystem::path& file);

uint64_t size_of_file(const std::filesystem::path& file);

/// Fills `target` with the bytes from `offset` on. Rejects a file that ends sooner.
void read_file_part(const std::filesystem::path& file, uint64_t offset,
                    std::span<std::byte> target);

/// Makes the folders and replaces the file in one step. If that fails, as on a full disk, it
/// rejects, and the old file survives.
void replace_file(const std::filesystem::path& file, std::string_view content);

}  // namespace opgauge
