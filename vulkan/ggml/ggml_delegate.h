// The adapter for ggml's Vulkan back end. A case goes through lowering.h, which makes ggml's graph,
// then workspace.h, which gives it memory, then backend.h, which runs it.
#pragma once

#include "vulkan/delegate.h"

namespace opgauge {

DelegateFactory ggml_delegate();

}  // namespace opgauge
