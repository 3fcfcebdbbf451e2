// `--update-known-failures`: makes a file of known failures agree with a run.
#pragma once

#include <filesystem>
#include <string>

#include "reports/report.h"

namespace opgauge {

/// `report` comes from a run that applied the file, if it existed. Ids that now pass leave their
/// entries, and new failures get entries by op and symptom, with a reason for a person to replace.
/// Patterns that the run did not cover stay. Unless `ran_whole_cases`, that is every sweep, dtype
/// and layout of each named case, ids are written out in full. Returns a line that says what
/// changed.
std::string update_known_failures(const std::filesystem::path& file, const Report& report,
                                  bool ran_whole_cases);

}  // namespace opgauge
