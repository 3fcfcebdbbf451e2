#include "harness/mutate/mutant_trial.h"

#include <algorithm>
#include <limits>

#include "cases/error.h"
#include "cases/random.h"
#include "harness/explain/explain.h"
#include "harness/mutate/plant.h"
#include "harness/runner/performance.h"

namespace opgauge::mutate {
namespace {

Judgement failure_by(std::string message) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  return {.error_ratio = kUnbounded, .max_ulp = kUnbounded, .message = std::move(message)};
}

uint64_t digest_of(const Outputs& outputs, uint64_t digest) {
  for (const std::vector<Tensor>* tensors : {&outputs.tensors, &outputs.trace}) {
    for (const Tensor& tensor : *tensors) {
      const std::span<const std::byte> bytes = tensor.bytes();
      digest = stream_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, digest);
    }
  }
  return digest;
}

Judgement judge_as(const Peer& peer, Script& script, size_t run, const Outputs& outputs) {
  const auto accepts = [&](const Tensor& actual, const Tensor& expected) {
    return peer.accepts(script.source(), actual, expected);
  };
  const bool passes =
      std::ranges::equal(outputs.tensors, script[run].stored_reference_outputs(), accepts);
  return passes ? Judgement{} : failure_by("");
}

bool names_signature(const Explanation& explanation, const Signature& signature) {
  const Place* place = std::get_if<Place>(&signature);
  return place != nullptr ? explanation.names(*place)
                          : explanation.names(std::get<Cause>(signature));
}

}  // namespace

MutantTrial::MutantTrial(const RunConfig& config, const std::vector<ToleranceRule>& rules)
    : config_(config),
      rules_(rules),
      sound_(config),
      tolerances_(rules, config.platform(sound_.device())) {}

std::optional<MutantTrial::Attempt> MutantTrial::attempt(Delegate& delegate, Script& script,
                                                         Layout layout, const Rule& rule) {
  Attempt made = {&script.source(), layout};
  std::vector<Outputs> outputs;
  try {
    outputs = Performance(delegate, script, layout).finish(tolerances_);
  } catch (const Unsupported&) {
    return std::nullopt;
  } catch (const std::exception& error) {
    made.judgement = failure_by(error.what());
  }
  for (size_t run = 0; run < outputs.size(); ++run) {
    made.judgement.include(rule(script, run, outputs[run], layout));
    made.digest = digest_of(outputs[run], made.digest);
  }
  return made;
}

std::vector<MutantTrial::Attempt> MutantTrial::attempts(Delegate& mutated, const Case& bound,
                                                        const Rule& rule) {
  Script script(bound, config_);
  std::vector<Attempt> made;
  for (const Layout layout : bound.layouts) {
    std::optional<Attempt> next = attempt(mutated, script, layout, rule);
    if (!next) continue;
    const bool fails = next->judgement.failed();
    if (fails) {
      const std::optional<Attempt> control = attempt(sound_, script, layout, rule);
      if (!control || control->judgement.failed()) continue;
    }
    made.push_back(std::move(*next));
    if (fails) break;
  }
  return made;
}

bool MutantTrial::is_caught_by(const Peer& peer, Delegate& mutated,
                               std::span<const Case* const> cases) {
  const Rule rule = [&](Script& script, size_t run, const Outputs& outputs, Layout /*layout*/) {
    return judge_as(peer, script, run, outputs);
  };
  return std::ranges::any_of(cases, [&](const Case* bound) {
    try {
      const std::vector<Attempt> made = attempts(mutated, peer.version_of(*bound), rule);
      return !made.empty() && made.back().judgement.failed();
    } catch (const InputError&) {
      // The op does not take the peer's inputs, as with a negative scale.
      return false;
    }
  });
}

// The first failure; or else, of the attempts with other bits than they should have, the worst.
std::optional<MutantTrial::Attempt> MutantTrial::most_telling(Delegate& mutated,
                                                              std::span<const Case* const> cases) {
  const Rule verdict = [&](Script& script, size_t run, const Outputs& outputs, Layout layout) {
    return script[run].judge(outputs, tolerances_, layout);
  };
  std::vector<Attempt> passed;
  for (const Case* bound : cases) {
    for (Attempt& made : attempts(mutated, *bound, verdict)) {
      if (made.judgement.failed()) return std::move(made);
      passed.push_back(std::move(made));
    }
  }
  std::ranges::stable_sort(passed, std::greater(),
                           [](const Attempt& made) { return made.judgement.error_ratio; });
  const Rule no_rule = [](Script&, size_t, const Outputs&, Layout) { return Judgement{}; };
  for (Attempt& made : passed) {
    Script script(*made.bound, config_);
    const std::optional<Attempt> control = attempt(sound_, script, made.layout, no_rule);
    if (!control || control->digest != made.digest) return std::move(made);
  }
  return std::nullopt;
}

Outcome MutantTrial::conduct(const Mutant& mutant, std::span<const Case* const> cases) {
  RunConfig config = config_;
  try {
    config.delegate = plant(mutant);
  } catch (const NotPlanted& why) {
    return {.fate = Fate::NotPlanted, .message = why.what()};
  }
  IsolatedDelegate mutated(config);

  Outcome outcome;
  if (const std::optional<Attempt> made = most_telling(mutated, cases)) {
    const Judgement& judgement = made->judgement;
    outcome = {judgement.failed() ? Fate::Caught : Fate::Survived, made->bound->id(made->layout),
               judgement.message, judgement.error_ratio, judgement.max_ulp};
    if (!std::holds_alternative<std::monostate>(mutant.signature)) {
      Case alone = *made->bound;
      alone.layouts = {made->layout};
      const Explanation explanation = explain(alone, {config, mutated, rules_});
      outcome.explained = names_signature(explanation, mutant.signature);
      outcome.explanation = describe(explanation);
    }
  }
  for (size_t peer = 0; peer < kPeerCount; ++peer) {
    outcome.caught_by_peer[peer] = is_caught_by(peers()[peer], mutated, cases);
    if (outcome.caught_by_peer[peer] && outcome.fate == Fate::Unchanged) {
      outcome.fate = Fate::Survived;
      outcome.message = "only a peer's inputs show it";
    }
  }
  return outcome;
}

}  // namespace opgauge::mutate
