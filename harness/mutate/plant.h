// From a mutant's GLSL to a delegate that runs it.
#pragma once

#include <stdexcept>

#include "harness/mutate/mutant.h"
#include "vulkan/delegate.h"

namespace opgauge::mutate {

/// The fault has no place in the shader as it is today, or does not compile there.
class NotPlanted : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Compiles with the `glslc` on the PATH, and rejects if there is none. Throws NotPlanted.
DelegateFactory plant(const Mutant& mutant);

}  // namespace opgauge::mutate
