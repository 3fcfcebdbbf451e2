#include "vulkan/builtin/kernels.h"

#include <algorithm>
#include <string>

#include "cases/error.h"

namespace opgauge::builtin {

const Kernel& kernel_named(std::string_view name) {
  const std::span<const Kernel> kernels = embedded_kernels();
  const auto found = std::ranges::find(kernels, name, &Kernel::name);
  if (found != kernels.end()) return *found;
  std::vector<std::string> names;
  for (const Kernel& kernel : kernels) names.emplace_back(kernel.name);
  throw InputError(unknown_name("kernel", name, names));
}

}  // namespace opgauge::builtin
