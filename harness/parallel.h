// Threads, for work that needs no delegate. All have ended on return, so it is safe to fork then.
#pragma once

#include <cstddef>
#include <functional>

namespace opgauge {

/// Calls `work` for 0 to `count - 1`. If calls throw, the error of the lowest index is thrown
/// again, so that it does not depend on timing.
void parallel_for(size_t count, int threads, const std::function<void(size_t)>& work);

}  // namespace opgauge
