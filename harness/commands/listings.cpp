#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/commands/commands.h"
#include "harness/suite.h"
#include "reference/op.h"
#include "vulkan/devices.h"

namespace opgauge {
namespace {

struct Coverage {
  std::set<DType> dtypes;
  std::set<Layout> layouts;
  size_t cases = 0;
};

template <class Enum>
std::string joined_names(const std::set<Enum>& values) {
  std::string text;
  for (const Enum value : values) text.append(text.empty() ? "" : ",").append(name_of(value));
  return text.empty() ? "-" : text;
}

}  // namespace

int list_command(const RunConfig& config) {
  std::string text;
  for (const std::string& id : load_nonempty_suite(config).ids()) text.append(id).push_back('\n');
  fmt::print("{}", text);
  return 0;
}

int ops_command(const RunConfig& config, bool with_schemas) {
  std::map<std::string, Coverage> by_op;
  for (const Case& each : load_suite(config).cases) {
    Coverage& coverage = by_op[each.op()];
    coverage.dtypes.insert(each.dtype);
    coverage.layouts.insert(each.layouts.begin(), each.layouts.end());
    coverage.cases += each.layouts.size();
  }
  constexpr std::string_view kRow = "{:<52} {:>6}  {:<44} {}\n";
  if (!with_schemas) fmt::print(kRow, "OP", "CASES", "DTYPES", "LAYOUTS");
  for (const reference::Op& op : reference::all_ops()) {
    const std::string& name = op.signature.name;
    if (!config.selection.ops.empty() && !by_op.contains(name)) continue;
    const Coverage& coverage = by_op[name];
    if (with_schemas) {
      fmt::print("{}\n", op.signature.schema);
    } else {
      fmt::print(kRow, name, coverage.cases, joined_names(coverage.dtypes),
                 joined_names(coverage.layouts));
    }
  }
  return 0;
}

int devices_command() {
  const std::vector<VulkanDevice> devices = list_vulkan_devices();
  const VulkanDevice chosen = choose_vulkan_device(devices, "");
  for (const VulkanDevice& device : devices) {
    fmt::print("{}: {}; {}; {}; Vulkan {}{}\n", device.index, device.info.name, device.kind,
               device.info.driver, device.api_version,
               device.index == chosen.index ? " (default)" : "");
  }
  return 0;
}

}  // namespace opgauge
