// The unit that gets a result: one case in one layout.
#pragma once

#include <string>
#include <vector>

#include "cases/case.h"
#include "harness/config.h"
#include "reports/result.h"

namespace opgauge {

struct Job {
  const Case* source;
  Layout layout;
};

/// The words, quoted for a POSIX shell.
std::string shell_command(std::vector<std::string> words);

/// A result of the job. One that fails the run gets `likely_cause` and the replay command.
Result result_of(const Job& job, const RunConfig& config, Status status, std::string message,
                 Details details = {});

}  // namespace opgauge
