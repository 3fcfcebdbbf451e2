// A graph case that is run as a language model runs: a prefill, then one token at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cases/graph.h"

namespace opgauge {

/// ExecuTorch's fields and defaults. -1 means unset.
struct GenerationConfig {
  /// The most tokens in all, the prompt's included.
  int64_t seq_len = -1;
  int64_t max_new_tokens = -1;

  /// Zero takes the likeliest token.
  double temperature = 0.8;

  /// Whether the reported tokens start with the prompt.
  bool echo = true;
  bool ignore_eos = false;

  /// Whether a warm-up generation comes first, on the same built graph.
  bool warming = false;

  /// How many begin tokens stand before the prompt, and end tokens after it.
  int64_t num_bos = 0;
  int64_t num_eos = 0;

  /// The least of `max_new_tokens` and what `seq_len` and the context leave.
  int64_t new_token_limit(int64_t context, int64_t prompt_length) const;

  /// Rejects a field that is out of its range.
  void check() const;
};

struct Generation {
  /// Inputs, by position. Their last dim is the number of tokens in a step.
  size_t tokens = 0;
  std::optional<size_t> positions;

  /// An output, by position. Its last row scores the next token.
  size_t logits = 0;

  /// An output that is the next step's input.
  struct Cache {
    size_t input;
    size_t output;
  };
  std::vector<Cache> caches;

  /// How many tokens the caches hold.
  int64_t context = 0;
  IntList prompt;
  int64_t bos = 1;
  IntList eos = {2};
  GenerationConfig config;

  /// With its begin and end tokens. Rejects a prompt that is empty or longer than the context.
  IntList full_prompt() const;
};

class JsonValue;

/// Reads the `generation` of a case whose graph has been read.
Generation read_generation(const JsonValue& written, const Graph& graph);

}  // namespace opgauge
