// The register-tiled path of large float products and convolutions: both operands are copied into
// padded float32 textures, and shaders/tiles.comp multiplies those.
#pragma once

#include <cstdint>

#include "vulkan/builtin/ops/window.h"
#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

/// Whether the copies pay for themselves in `groups` products of [rows, depth] by [depth, columns].
bool is_worth_tiling(int64_t groups, int64_t rows, int64_t depth, int64_t columns);

/// `input` is [groups..., pixels..., depth], and `weights` is [groups..., taps, depth, channels].
/// Returns the sums as [groups, images * output pixels, channels].
View multiply_in_tiles(Plan& plan, const View& input, const View& weights, int64_t groups,
                       const Window& window);

/// Writes alpha * sums + beta * bias. The bias is broadcast to the shape of the sums.
ValueId finish_tiles(Plan& plan, const View& sums, const std::optional<View>& bias,
                     const Parameters& alpha_and_beta, ValueId output);

}  // namespace opgauge::builtin
