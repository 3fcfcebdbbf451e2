// Shell patterns, as filters, tolerance rules and known failures use them. `*` crosses slashes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

/// A pattern always matches its own text, so a pasted id needs no escapes.
bool matches(const std::string& pattern, const std::string& text);

bool matches_any(const std::vector<std::string>& patterns, const std::string& text);

/// The pattern that matches `text` alone.
std::string literal_pattern(std::string_view text);

}  // namespace opgauge
