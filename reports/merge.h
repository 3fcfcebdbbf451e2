// Joins the reports of `--shard` runs.
#pragma once

#include <vector>

#include "reports/report.h"

namespace opgauge {

/// The report that one whole run would have given; counters and seconds are summed. Rejects a
/// missing, repeated or partial shard, and shards of different selections or environments.
Report merge_reports(const std::vector<Report>& shards);

}  // namespace opgauge
