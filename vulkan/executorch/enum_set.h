// A set of layouts or dtypes, for the table of claims.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "cases/dtype.h"
#include "cases/layout.h"

namespace opgauge::executorch {

template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= bit(member);
  }

  constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }

  constexpr EnumSet operator|(EnumSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr uint32_t bit(Enum member) { return 1U << static_cast<uint32_t>(member); }

  uint32_t bits_ = 0;
};

using LayoutSet = EnumSet<Layout>;
using DTypeSet = EnumSet<DType>;

inline constexpr LayoutSet kBuffer = {Layout::Buffer};
inline constexpr LayoutSet kChannels = {Layout::ChannelsPacked};
inline constexpr LayoutSet kContiguous = {Layout::Buffer, Layout::WidthPacked};
inline constexpr LayoutSet kTextures = {Layout::WidthPacked, Layout::HeightPacked,
                                        Layout::ChannelsPacked};
inline constexpr LayoutSet kAnyLayout = kBuffer | kTextures;

}  // namespace opgauge::executorch
