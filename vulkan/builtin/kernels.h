// The compiled shaders of shaders/, which the build embeds.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace opgauge::builtin {

struct Kernel {
  std::string_view name;
  std::span<const uint32_t> spirv;

  /// The names of its FORMULA lines. A pipeline is specialised to one of them, by position.
  std::vector<std::string_view> formulas;
};

std::span<const Kernel> embedded_kernels();

/// Rejects a name that is no kernel.
const Kernel& kernel_named(std::string_view name);

}  // namespace opgauge::builtin
