#include "vulkan/delegate.h"

namespace opgauge {

void Program::resize(const Graph& /*graph*/) { throw Unsupported("this delegate cannot resize"); }

}  // namespace opgauge
