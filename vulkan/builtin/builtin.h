// The built-in delegate: opgauge's own compute shaders for every operator. ops/ turns a graph into
// a plan of kernel dispatches, shaders/ holds the kernels, and runtime/ runs a plan on Vulkan.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "vulkan/delegate.h"

namespace opgauge {

DelegateFactory builtin_delegate();

/// SPIR-V by kernel name. Kernel NAME is vulkan/builtin/shaders/NAME.comp, compiled with
/// `glslc --target-env=vulkan1.1`.
using KernelReplacements = std::map<std::string, std::vector<uint32_t>, std::less<>>;

/// The same delegate with some kernels replaced. Rejects a name that is no kernel.
DelegateFactory builtin_delegate(KernelReplacements replacements);

/// A kernel, and which of its FORMULA lines runs; empty if it has none.
struct KernelUse {
  std::string kernel;
  std::string formula;

  auto operator<=>(const KernelUse&) const = default;
};

/// What a bound graph dispatches, in any layout. Needs no device. Throws Unsupported.
std::set<KernelUse> builtin_kernels_of(const Graph& graph);

}  // namespace opgauge
