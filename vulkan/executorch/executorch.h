// ExecuTorch's Vulkan back end as a delegate. A case meets the back end's claims (claims.h), is
// lowered as the exporter would lower it (lowering.h), and runs in a ComputeGraph.
#pragma once

#include "vulkan/delegate.h"

namespace opgauge::executorch {

DelegateFactory factory();

}  // namespace opgauge::executorch
