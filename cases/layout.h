// How a tensor lies in device memory.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace opgauge {

/// A packed tensor is a 3D texture with four values to a texel. Its last three dims are channels,
/// height and width, and all dims before them are the batch. Texel (x, y, z) is (width, height,
/// batch * channels), after the packed dim has been divided by four and rounded up.
enum class Layout : uint8_t { Buffer, WidthPacked, HeightPacked, ChannelsPacked };

inline constexpr std::array kLayouts = {Layout::Buffer, Layout::WidthPacked, Layout::HeightPacked,
                                        Layout::ChannelsPacked};

std::string_view name_of(Layout layout);

/// Rejects a name that is no layout.
Layout parse_layout(std::string_view name);

}  // namespace opgauge
