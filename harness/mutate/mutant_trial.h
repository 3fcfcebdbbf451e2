// One mutant against the cases that can show it: under opgauge's verdict, and under each peer's
// rule.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/mutate/mutant.h"
#include "harness/mutate/peers.h"
#include "harness/runner/isolated_delegate.h"
#include "harness/runner/script.h"
#include "harness/verdict/tolerances.h"

namespace opgauge::mutate {

enum class Fate : uint8_t {
  Caught,
  /// It passes every case, and gives other bits on some, or is caught by a peer.
  Survived,
  /// It gives the bits of the unmutated kernel on every case.
  Unchanged,
  NotPlanted
};

struct Outcome {
  Fate fate = Fate::Unchanged;

  /// The case that caught it, or that a survivor came nearest to failing.
  std::string id;
  std::string message;
  double error_ratio = 0;
  double max_ulp = 0;
  std::array<bool, kPeerCount> caught_by_peer{};

  /// Whether `explain` names the mutant's signature on that case, if there are both.
  std::optional<bool> explained;
  std::string explanation;
};

/// A case counts against a mutant only if the unmutated kernels pass it under the same rule.
class MutantTrial {
 public:
  /// The config's delegate is the unmutated one. The arguments must outlive this.
  MutantTrial(const RunConfig& config, const std::vector<ToleranceRule>& rules);

  Outcome conduct(const Mutant& mutant, std::span<const Case* const> cases);

 private:
  /// One case in one layout, as the mutant ran it.
  struct Attempt {
    const Case* bound = nullptr;
    Layout layout = Layout::Buffer;
    Judgement judgement;
    size_t digest = 0;
  };
  using Rule = std::function<Judgement(Script&, size_t run, const Outputs&, Layout)>;

  /// Nothing if the case is unsupported. A crash, a hang or an error fails.
  std::optional<Attempt> attempt(Delegate& delegate, Script& script, Layout layout,
                                 const Rule& rule);

  /// Up to the first that counts against the mutant, which is then the only one that has failed.
  std::vector<Attempt> attempts(Delegate& mutated, const Case& bound, const Rule& rule);
  bool is_caught_by(const Peer& peer, Delegate& mutated, std::span<const Case* const> cases);
  std::optional<Attempt> most_telling(Delegate& mutated, std::span<const Case* const> cases);

  const RunConfig& config_;
  const std::vector<ToleranceRule>& rules_;
  IsolatedDelegate sound_;
  Tolerances tolerances_;
};

}  // namespace opgauge::mutate
