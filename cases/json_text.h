// Pieces of JSON text, for the writers of case files, safetensors headers and reports.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

/// In quotes, with escapes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// The shortest text that reads back as the same real: `1.0`, `0.1`, `"nan"`.
std::string json_real(double value);

/// `"key": value`, of a value that is JSON text already.
std::string json_member(std::string_view key, std::string_view value);

/// On one line.
std::string json_list(const std::vector<std::string>& items);
std::string json_object(const std::vector<std::string>& members);

}  // namespace opgauge
