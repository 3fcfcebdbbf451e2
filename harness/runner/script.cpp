#include "harness/runner/script.h"

#include <algorithm>

#include <fmt/core.h>

#include "cases/random.h"
#include "harness/binding.h"
#include "harness/runner/decoder.h"
#include "harness/verdict/case_review.h"

namespace opgauge {

Script::Script(const Case& bound, const RunConfig& config) : source_(bound), seed_(config.seed) {
  if (bound.generation) {
    add_generation_steps();
    return;
  }
  runs_.emplace_back(bound, bound.graph, bound.all_inputs(seed_));
  for (size_t run = 1; run < bound.run_count(); ++run) {
    runs_.emplace_back(bound, graph_of_run(bound, seed_, run), bound.all_inputs(seed_, run));
  }
}

// Both sides are fed the reference's tokens and caches, so a fault shows at its own step.
void Script::add_generation_steps() {
  const Generation& generation = *source_.generation;
  const GenerationConfig& config = generation.config;
  IntList fed = generation.full_prompt();
  const int64_t limit = config.new_token_limit(generation.context, std::ssize(fed));
  std::vector<Tensor> inputs = source_.all_inputs(seed_);
  for (int64_t position = 0;;) {
    DecoderStep step = decoder_step(source_, inputs, fed, position);
    const std::vector<Tensor> outputs =
        runs_.emplace_back(source_, std::move(step.graph), std::move(step.inputs))
            .stored_reference_outputs();
    if (limit == 0) break;
    const int64_t token =
        new_tokens_.emplace_back(sample(runs_.size() - 1, outputs[generation.logits]));
    const bool ends = !config.ignore_eos && std::ranges::count(generation.eos, token) > 0;
    if (ends || std::ssize(new_tokens_) == limit) break;

    for (const Generation::Cache& cache : generation.caches)
      inputs[cache.input] = outputs[cache.output];
    position += std::ssize(fed);
    fed = {token};
  }
  if (config.warming) warm_up_runs_ = runs_.size();
}

int64_t Script::sample(size_t step, const Tensor& logits) const {
  const uint32_t word = RandomStream(stream_of(source_.name, seed_), step).words(1)[0];
  return sample_token(logits, source_.generation->config.temperature, word * 0x1p-32);
}

bool Script::needs_traces(const std::vector<Outputs>& outputs, Tolerances& tolerances,
                          Layout layout) {
  for (size_t run = 0; run < size(); ++run) {
    if ((*this)[run].needs_trace(outputs[run], tolerances, layout)) return true;
  }
  return false;
}

const Judgement& Script::judgement_of_expected() {
  return of_expected_ ? *of_expected_ : of_expected_.emplace(judge_expected(source_, runs_[0]));
}

IntList Script::tokens() const {
  if (!source_.generation) return {};
  IntList tokens = source_.generation->config.echo ? source_.generation->full_prompt() : IntList();
  tokens.insert(tokens.end(), new_tokens_.begin(), new_tokens_.end());
  return tokens;
}

std::string Script::describe_failure(size_t run, const Outputs& outputs,
                                     const std::string& failure) const {
  if (source_.generation) return describe_step(run, outputs, failure);
  if (runs_.size() == 1) return failure;
  size_t resized = 0;
  while (source_.inputs[resized].later_shapes.empty()) ++resized;
  return fmt::format("on run {} of {}, with {} {}: {}", run + 1, runs_.size(),
                     source_.graph.values[resized].name,
                     describe(source_.input_shape(resized, run)), failure);
}

// Logits within their bounds explain whichever token they give, so a token is told only beside a
// failure.
std::string Script::describe_step(size_t run, const Outputs& outputs,
                                  const std::string& failure) const {
  const Generation& generation = *source_.generation;
  const size_t step = run % runs_.size();
  const std::string place =
      step == 0 ? "the prefill"
                : fmt::format("position {}", generation.full_prompt().size() + step - 1);
  std::string text = fmt::format("at step {} ({}){}: {}", step, place,
                                 run < warm_up_runs_ ? " of the warm-up" : "", failure);

  const Graph& graph = runs_[step].graph();
  const Tensor& logits = outputs.tensors[generation.logits];
  if (step < new_tokens_.size() && logits.type() == graph[graph.outputs[generation.logits]].type) {
    const int64_t token = sample(step, logits);
    if (token != new_tokens_[step]) {
      text += fmt::format("; the next token would be {}, not {}", token, new_tokens_[step]);
    }
  }
  return text;
}

}  // namespace opgauge
