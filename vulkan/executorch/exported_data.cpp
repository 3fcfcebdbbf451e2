#include "vulkan/executorch/exported_data.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "vulkan/delegate.h"

namespace opgauge::executorch {
namespace {

/// A 4-bit weight is stored plus 8.
constexpr int kNibbleOffset = 8;
constexpr std::byte kTwoZeroNibbles{0x88};

/// Lengthens the last dim to a multiple.
Tensor padded_rows(const Tensor& tensor, int64_t multiple, std::byte padding = std::byte{0}) {
  Shape shape = tensor.shape();
  if (shape.empty() || shape.back() % multiple == 0) return tensor;
  const size_t row = shape.back() * size_of(tensor.dtype());
  shape.back() += multiple - shape.back() % multiple;
  const size_t padded_row = shape.back() * size_of(tensor.dtype());

  Tensor result(tensor.dtype(), shape);
  std::ranges::fill(result.bytes(), padding);
  for (size_t i = 0; i < tensor.bytes().size() / row; ++i) {
    std::ranges::copy(tensor.bytes().subspan(i * row, row), &result.bytes()[i * padded_row]);
  }
  return result;
}

/// int8[N, K] gives int32[N].
Tensor channel_sums(const Tensor& weights) {
  const int64_t width = weights.shape()[1];
  Tensor sums(DType::Int32, {weights.shape()[0]});
  for (int64_t n = 0; n < sums.count(); ++n) {
    const auto row = weights.elements<int8_t>().subspan(n * width, width);
    sums.elements<int32_t>()[n] = std::accumulate(row.begin(), row.end(), 0);
  }
  return sums;
}

/// uint8[N, K / 2], with the even weight in the low nibble, gives int32[groups, N].
Tensor group_sums(const Tensor& weights, int64_t groups, int64_t group_size) {
  const int64_t channels = weights.shape()[0];
  Tensor sums(DType::Int32, {groups, channels});
  std::ranges::fill(sums.elements<int32_t>(), 0);
  for (int64_t n = 0; n < channels; ++n) {
    for (int64_t k = 0; k < groups * group_size; ++k) {
      const int pair = weights.elements<uint8_t>()[n * weights.shape()[1] + k / 2];
      const int nibble = k % 2 == 0 ? pair % 16 : pair / 16;
      sums.elements<int32_t>()[k / group_size * channels + n] += nibble - kNibbleOffset;
    }
  }
  return sums;
}

/// The op's Python definition reads a row as [channels, height, width], but the exporter writes
/// [height, width, channels], and that is what the shaders read.
Tensor channels_last(const Tensor& weights, int64_t channels, int64_t window) {
  Tensor result(DType::Int8, {weights.shape()[0], window * channels});
  auto next = result.elements<int8_t>().begin();
  for (int64_t n = 0; n < weights.shape()[0]; ++n) {
    const auto row = weights.elements<int8_t>().subspan(n * weights.shape()[1]);
    for (int64_t position = 0; position < window; ++position) {
      for (int64_t c = 0; c < channels; ++c) *next++ = row[c * window + position];
    }
  }
  return result;
}

Tensor convolution_weights(const Graph& graph, const Node& node, const Tensor& weights) {
  const int64_t channels = graph[node.value("x")].type.shape[1] / node.integer("groups");
  const IntList& kernel = node.integers("kernel_size");
  return padded_rows(channels_last(weights, channels, kernel.front() * kernel.back()), 4);
}

}  // namespace

Tensor narrowed(const Tensor& tensor) {
  if (tensor.dtype() != DType::Int64) return tensor;
  if (!std::ranges::all_of(tensor.elements<int64_t>(), std::in_range<int32_t, int64_t>)) {
    throw Unsupported("ExecuTorch stores int64 as int32, which cannot hold these values");
  }
  return tensor.to(DType::Int32);
}

Tensor exported_weight(const Graph& graph, const Node& node, std::string_view argument,
                       std::span<const Tensor> inputs) {
  const auto data = [&](std::string_view name) -> const Tensor& {
    if (graph.is_input(node.value(name))) return inputs[static_cast<size_t>(node.value(name))];
    throw Unsupported("ExecuTorch needs a constant " + std::string(name) + " for " + node.op);
  };
  const bool convolution = node.op == "et_vk.q8ta_conv2d.default";
  if (!convolution && !node.op.starts_with("et_vk.linear_")) return narrowed(data(argument));

  const bool four_bits = node.op.ends_with("q4gsw.default");
  if (argument == "weight_scales" || argument == "bias") return padded_rows(data(argument), 4);
  if (argument == "weights") {
    if (convolution) return convolution_weights(graph, node, data(argument));
    return four_bits ? padded_rows(data(argument), 4, kTwoZeroNibbles) : data(argument);
  }
  if (argument != "weight_sums") return narrowed(data(argument));
  if (!four_bits) {
    return padded_rows(channel_sums(exported_weight(graph, node, "weights", inputs)), 4);
  }
  const int64_t groups = data("weight_scales").shape().front();
  return padded_rows(group_sums(data("weights"), groups, node.integer("group_size")), 8);
}

}  // namespace opgauge::executorch
