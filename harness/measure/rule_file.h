// Changes to a file of tolerance rules, which is written one rule to a line so that they diff well.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/verdict/tolerances.h"

namespace opgauge {

struct RuleFileChange {
  /// `-` and `+` lines; empty if no rule appears, goes or changes its scale.
  std::string diff;
  std::string new_content;
};

/// Takes the rules named as in `superseded` out of the file, which may not exist yet, and puts
/// `proposed` in.
RuleFileChange change_rule_file(const std::filesystem::path& file,
                                const std::vector<ToleranceRule>& superseded,
                                const std::vector<ToleranceRule>& proposed);

}  // namespace opgauge
