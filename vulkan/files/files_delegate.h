// The delegate for results computed elsewhere: on a phone, in a simulator, in another language.
#pragma once

#include "vulkan/delegate.h"

namespace opgauge {

/// For the case in `NAME.json`, gives the tensors "0", "1", ... of `NAME.outputs.safetensors`.
DelegateFactory files_delegate();

}  // namespace opgauge
