// How a swept value is spelled in an id. Generated inputs depend on the id, so a change here
// changes them, and what known-failure lists name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cases/json_file.h"

namespace opgauge {

/// For all the sweeps of a case together.
inline constexpr size_t kLongestSweepLabel = 96;

/// `2x3x5` for a shape, `dim=1` for an argument, or `KEY@POSITION` where the value is too long.
std::string label_of_option(std::string_view key, const JsonValue& option,
                            std::string_view position);

}  // namespace opgauge
