// The steps of a generation case: the graph and the inputs of each, and the sampling between them.
#pragma once

#include <cstdint>
#include <vector>

#include "cases/case.h"

namespace opgauge {

struct DecoderStep {
  Graph graph;
  std::vector<Tensor> inputs;
};

/// The step that feeds `tokens` from `position` on. `inputs` brings the weights and the caches, or
/// no tensor for those that are not needed yet. Throws reference::BindError.
DecoderStep decoder_step(const Case& source, std::vector<Tensor> inputs, const IntList& tokens,
                         int64_t position);

/// Draws from the softmax of the last row of `logits` over `temperature`, by a `coin` in [0, 1).
int64_t sample_token(const Tensor& logits, double temperature, double coin);

}  // namespace opgauge
