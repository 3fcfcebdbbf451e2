#include "vulkan/builtin/ops/tiles.h"

#include <algorithm>
#include <utility>

#include "vulkan/builtin/ops/elements.h"

namespace opgauge::builtin {
namespace {

constexpr int64_t kTilePixels = 8;
constexpr int64_t kTileChannels = 8;

/// `source` with zeros that bring its last dims to `last_sizes`, as a sequence of float32 texels.
/// The sequence is folded at 256 texels and 256 rows, which every device's textures allow.
ValueId as_texels(Plan& plan, const View& source, const Shape& last_sizes) {
  constexpr int64_t kFold = 256;
  Shape shape = source.shape;
  std::ranges::copy_backward(last_sizes, shape.end());
  const int64_t texels = element_count(shape) / 4;
  const int64_t rows = divide_up(texels, kFold);
  const ValueId output = plan.scratch(
      DType::Float32, {divide_up(rows, kFold), std::min(rows, kFold), 4 * std::min(texels, kFold)},
      Layout::WidthPacked);
  return plan.add({.kernel = "copy",
                   .domain = move_domain(plan, {source.value}, output),
                   .output = output,
                   .inputs = {source.value},
                   .walk = Walk::padded(source, shape, IntList(shape.size()))});
}

}  // namespace

bool is_worth_tiling(int64_t groups, int64_t rows, int64_t depth, int64_t columns) {
  // An invocation of the plain kernels loops over the depth four times, and one of the tiled kernel
  // over a quarter of it, so the latter stays under lavapipe's limit for longer.
  constexpr int64_t kLongDepth = 8192;
  constexpr double kSmallProduct = 16384;
  const double terms = static_cast<double>(groups * rows * columns) * static_cast<double>(depth);
  return depth > kLongDepth || (std::min(rows, columns) >= 3 && terms >= kSmallProduct);
}

View multiply_in_tiles(Plan& plan, const View& input, const View& weights, int64_t groups,
                       const Window& window) {
  const int64_t depth = round_up(input.size(-1), 4);
  const int64_t channel_tiles = divide_up(weights.size(-1), kTileChannels);
  const int64_t images = input.count() / (groups * window.input.area() * input.size(-1));
  const int64_t pixels = images * window.output.area();
  const int64_t pixel_tiles = divide_up(pixels, kTilePixels);

  Step step{.kernel = "tiles",
            .output = plan.scratch(
                DType::Float32, {groups, pixel_tiles * kTilePixels, channel_tiles * kTileChannels}),
            .inputs = {as_texels(plan, input, {depth}),
                       as_texels(plan, weights, {depth, channel_tiles * kTileChannels})},
            .parameters = window.parameters(),
            .invocations = groups * pixel_tiles * channel_tiles,
            .iterations = window.kernel.area() * (depth / 4 + 2)};
  step.parameters.append({Divisor(channel_tiles), Divisor(pixel_tiles), groups, images, depth / 4});
  return plan.view(plan.add(std::move(step))).sliced(1, 0, pixels).sliced(2, 0, weights.size(-1));
}

ValueId finish_tiles(Plan& plan, const View& sums, const std::optional<View>& bias,
                     const Parameters& alpha_and_beta, ValueId output) {
  return plan.add({.kernel = "finish_tiles",
                   .output = output,
                   .inputs = {sums.value, std::nullopt, bias ? Operand(bias->value) : std::nullopt},
                   .walk = Walk(sums.shape, {sums, bias.value_or(sums)}),
                   .parameters = alpha_and_beta});
}

}  // namespace opgauge::builtin
