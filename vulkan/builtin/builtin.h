// The built-in delegate: opgauge's own compute shaders for every operator.
#pragma once

#include "vulkan/delegate.h"

namespace opgauge {

DelegateFactory builtin_delegate();

}  // namespace opgauge
