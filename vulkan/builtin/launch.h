// A step in the terms of shaders/interface.glsl: specialisation constants and the uniform block.
#pragma once

#include <array>
#include <cstdint>

#include "vulkan/builtin/kernels.h"
#include "vulkan/builtin/plan.h"

namespace opgauge::builtin {

/// The output, then the inputs.
inline constexpr size_t kSlots = 1 + kMaxInputs;
inline constexpr int64_t kGroupSize = 64;
inline constexpr size_t kMaxWalkAxes = 16;

/// What tells one pipeline from another. Dtypes up to 32 bits, packings and shapes do not.
struct Variant {
  const Kernel* kernel = nullptr;

  /// By constant_id: each slot's kind of storage, formula, domain, long walk, and aligned.
  std::array<uint32_t, kSlots + 4> constants{};

  auto operator<=>(const Variant&) const = default;
};

/// The `Arguments` block, in std140.
struct Uniforms {
  struct alignas(16) PaddedDivisor {
    Divisor divisor;
  };
  struct TensorInfo {
    uint32_t dtype, size_log2, slices_per_batch, quad_count;
    alignas(16) std::array<uint32_t, 3> packing;
    alignas(16) std::array<uint32_t, 3> high_plane;
    std::array<PaddedDivisor, 3> sizes;
  };
  struct Axis {
    PaddedDivisor size;
    std::array<uint32_t, kWalkTracks> strides;
    uint32_t begin, end;
  };

  std::array<TensorInfo, kSlots> tensors;
  std::array<PaddedDivisor, 3> output_quads;
  std::array<uint32_t, kWalkTracks> origins;
  uint32_t padding;
  uint32_t axis_count;
  std::array<Axis, kMaxWalkAxes> axes;
};

Variant variant_of(const Plan& plan, const Step& step);
Uniforms uniforms_of(const Plan& plan, const Step& step);
int64_t group_count_of(const Plan& plan, const Step& step);

/// The tensor in each slot.
std::array<Operand, kSlots> slots_of(const Step& step);

}  // namespace opgauge::builtin
