#include "cases/layout.h"

#include "cases/error.h"

namespace opgauge {
namespace {

constexpr std::array<std::string_view, 4> kLayoutNames = {"buffer", "width_packed", "height_packed",
                                                          "channels_packed"};

}  // namespace

std::string_view name_of(Layout layout) { return kLayoutNames[static_cast<size_t>(layout)]; }

Layout parse_layout(std::string_view name) {
  for (const Layout layout : kLayouts) {
    if (name == name_of(layout)) return layout;
  }
  throw InputError(unknown_name("layout", name, {kLayoutNames.begin(), kLayoutNames.end()}));
}

}  // namespace opgauge
