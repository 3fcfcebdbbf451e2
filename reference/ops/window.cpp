#include "reference/ops/window.h"

#include <limits>

#include "cases/error.h"

namespace opgauge::reference {

void Window::slide(bool ceil_mode) {
  const int64_t room = input + 2 * padding - extent() + (ceil_mode ? stride - 1 : 0);
  require(room >= 0, "a kernel that spans {} does not fit in a size of {} with a padding of {}",
          extent(), input, padding);
  output = room / stride + 1;
  if (ceil_mode && start(output - 1) >= input) --output;
}

IntList per_dim(const Call& call, std::string_view name, size_t dims, int64_t lowest) {
  constexpr int64_t kHighest = std::numeric_limits<int32_t>::max();
  const IntList& values = call->integers(name);
  require(values.size() == 1 || values.size() == dims,
          "{} must have one value, or one for each of the {} spatial dims, but has {}", name, dims,
          values.size());
  for (const int64_t value : values) {
    require(value >= lowest && value <= kHighest, "{} must be from {} to {}, but is {}", name,
            lowest, kHighest, value);
  }
  return values.size() == dims ? values : IntList(dims, values[0]);
}

}  // namespace opgauge::reference
