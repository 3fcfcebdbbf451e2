// A team may well name its own file after an op, as the bundled files are. Its cases then have ids
// that the bundled known failures were not written for.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "harness/suite.h"

namespace opgauge {

/// The ids of the cases whose file has the name of one in `bundled_suites`, and other content.
std::set<std::string> ids_in_namesakes(const Suite& suite,
                                       const std::filesystem::path& bundled_suites);

}  // namespace opgauge
