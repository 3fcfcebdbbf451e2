#include "harness/runner/decoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/bind.h"

namespace opgauge {

DecoderStep decoder_step(const Case& source, std::vector<Tensor> inputs, const IntList& tokens,
                         int64_t position) {
  DecoderStep step{source.graph, std::move(inputs)};
  const auto feed = [&](size_t input, const IntList& row) {
    TensorType& type = step.graph.values[input].type;
    type.shape.back() = std::ssize(row);
    step.inputs[input] = Tensor::of(type.shape, row).to(type.dtype);
  };
  feed(source.generation->tokens, tokens);
  if (source.generation->positions) {
    IntList positions(tokens.size());
    std::iota(positions.begin(), positions.end(), position);
    feed(*source.generation->positions, positions);
  }
  for (Node& node : step.graph.nodes) {
    for (Argument& argument : node.arguments) {
      if (argument.name == "start_pos") argument.value = position;
    }
  }
  reference::bind(step.graph, source.dtype,
                  [&](ValueId id) { return step.inputs[static_cast<size_t>(id)]; });
  return step;
}

int64_t sample_token(const Tensor& logits, double temperature, double coin) {
  const Tensor widened = logits.to(DType::Float64);
  const auto scores = widened.elements<double>().last(logits.shape().back());
  const auto likeliest = std::ranges::max_element(scores);
  if (temperature == 0) return likeliest - scores.begin();

  std::vector<double> totals;
  double total = 0;
  for (const double score : scores)
    totals.push_back(total += std::exp((score - *likeliest) / temperature));
  const auto drawn = std::ranges::upper_bound(totals, coin * total);
  return drawn == totals.end() ? likeliest - scores.begin() : drawn - totals.begin();
}

}  // namespace opgauge
