// What a campaign comes to: its counts, the tables for the console, and mutants.json.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "harness/mutate/campaign.h"
#include "reports/report.h"

namespace opgauge::mutate {

inline constexpr size_t kLeastPercentCaught = 98;

struct Score {
  /// The mutants that change a result. The next two count among those.
  size_t changing = 0;
  size_t caught = 0;
  std::array<size_t, kPeerCount> caught_by_peer{};

  size_t unchanged = 0;
  size_t not_planted = 0;
  size_t with_signature = 0;
  size_t explained = 0;

  void add(const Outcome& outcome);

  /// Never if no mutant changed a result.
  bool is_enough() const { return changing > 0 && 100 * caught >= kLeastPercentCaught * changing; }
};

Score score_of(const std::vector<Scored>& all);
std::string_view name_of(Fate fate);
std::string describe(const std::vector<Scored>& all);
std::string to_json(const std::vector<Scored>& all, const Environment& environment, bool partial);

}  // namespace opgauge::mutate
