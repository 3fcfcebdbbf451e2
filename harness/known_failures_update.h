// `--update-known-failures`: makes a file of known failures agree with a run.
#pragma once

#include <filesystem>
#include <string>

#include "harness/suite.h"
#include "reports/report.h"

namespace opgauge {

/// `report` comes from a run that applied the file, if it existed. Ids that now pass leave their
/// entries, and new failures get entries by op and symptom, with a reason for a person to replace.
/// Of `all_cases`, each that did not run stays listed or unlisted as it was. Returns a line that
/// says what changed.
std::string update_known_failures(const std::filesystem::path& file, const Report& report,
                                  const Suite& all_cases);

}  // namespace opgauge
