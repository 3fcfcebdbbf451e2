#include "harness/mutate/campaign.h"

#include <algorithm>
#include <deque>

#include <poll.h>

#include "cases/error.h"
#include "harness/mutate/faults.h"
#include "harness/pattern.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/wire.h"

namespace opgauge::mutate {
namespace {

/// A worker answers with an error, or with an empty one, the mutant's position and its outcome.
std::string pack_outcome(size_t position, const Outcome& outcome) {
  return Wire::pack(std::string(), position, outcome.fate, outcome.id, outcome.message,
                    outcome.error_ratio, outcome.max_ulp, outcome.caught_by_peer, outcome.explained,
                    outcome.explanation);
}

std::pair<size_t, Outcome> receive_outcome(ChildProcess& worker) {
  std::optional<std::string> block = worker.channel().read_block();
  if (!block) throw std::runtime_error("a worker ended with " + worker.end());
  Wire wire(std::move(*block));
  if (const auto error = wire.take<std::string>(); !error.empty()) throw InputError(error);
  return {wire.take<size_t>(),
          {wire.take<Fate>(), wire.take<std::string>(), wire.take<std::string>(),
           wire.take<double>(), wire.take<double>(), wire.take<std::array<bool, kPeerCount>>(),
           wire.take<std::optional<bool>>(), wire.take<std::string>()}};
}

void serve_mutants(Channel& channel, const std::vector<Mutant>& mutants, const CaseIndex& index,
                   const RunConfig& config, const std::vector<ToleranceRule>& rules) {
  try {
    MutantTrial trial(config, rules);
    while (const std::optional<std::string> line = channel.read_line()) {
      const size_t position = std::stoul(*line);
      const Mutant& mutant = mutants[position];
      channel.write_block(
          pack_outcome(position, trial.conduct(mutant, index.cases_for(mutant.target))));
      channel.flush();
    }
  } catch (const std::exception& error) {
    channel.write_block(Wire::pack(std::string(error.what())));
  }
}

}  // namespace

std::vector<Mutant> select_mutants(const CaseIndex& index, const std::vector<std::string>& patterns,
                                   size_t sample, uint64_t seed) {
  std::vector<Mutant> mutants = all_mutants();
  std::erase_if(mutants, [&](const Mutant& mutant) {
    return !patterns.empty() && !matches_any(patterns, mutant.name) &&
           !matches_any(patterns, std::string(mutant.family)) &&
           !matches_any(patterns, std::string(mutant.kind));
  });
  require(!mutants.empty(), "no mutant matches; `opgauge mutate --list` names them");
  std::erase_if(mutants,
                [&](const Mutant& mutant) { return index.cases_for(mutant.target).empty(); });
  require(!mutants.empty(), "no selected case runs the kernel of a selected mutant");
  if (sample > 0) thin_out(mutants, sample, seed);
  return mutants;
}

std::vector<Scored> try_mutants(const std::vector<Mutant>& mutants, const CaseIndex& index,
                                const RunConfig& config,
                                const std::function<void(const Scored&)>& on_scored) {
  const std::vector<ToleranceRule> rules = read_tolerance_rules(config.tolerances);
  size_t next = 0;
  const auto assign = [&](ChildProcess& worker) {
    if (next == mutants.size()) return;
    worker.channel().write(std::to_string(next++));
    worker.channel().flush();
  };
  std::deque<ChildProcess> workers;
  std::vector<pollfd> sockets;
  while (std::ssize(workers) < config.jobs && next < mutants.size()) {
    assign(workers.emplace_back(
        [&](Channel& channel) { serve_mutants(channel, mutants, index, config, rules); }));
    sockets.push_back({workers.back().channel().socket(), POLLIN});
  }

  constexpr int kMillisecondsBetweenLooks = 200;
  std::vector<Scored> scored;
  while (scored.size() < mutants.size() && interrupting_signal() == 0) {
    if (poll(sockets.data(), sockets.size(), kMillisecondsBetweenLooks) <= 0) continue;
    for (size_t i = 0; i < workers.size(); ++i) {
      if (sockets[i].revents == 0) continue;
      auto [position, outcome] = receive_outcome(workers[i]);
      assign(workers[i]);
      on_scored(scored.emplace_back(Scored{mutants[position], std::move(outcome)}));
    }
  }
  std::ranges::sort(scored, {}, [](const Scored& each) { return each.mutant.name; });
  return scored;
}

}  // namespace opgauge::mutate
