// Facts about this program and the machine that it runs on.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace opgauge {

inline constexpr std::array<std::string_view, 2> kArchitectures = {"x86_64", "arm64"};

std::string host_architecture();
std::string compiler_name();
std::string opgauge_version();

/// The cores that this process may use.
int usable_cores();

std::filesystem::path program_folder();

/// The folder with suites/, tolerances/ and known-failures/: ../share/opgauge from the program,
/// or else `otherwise`.
std::filesystem::path find_data_folder(const std::filesystem::path& otherwise);

}  // namespace opgauge
