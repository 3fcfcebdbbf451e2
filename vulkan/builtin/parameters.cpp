#include "vulkan/builtin/parameters.h"

#include <algorithm>
#include <bit>

namespace opgauge::builtin {

// Granlund and Montgomery's method: n / value is (high_word(n * multiplier) + n) >> shift.
Divisor::Divisor(int64_t divisor) : value(std::clamp<int64_t>(divisor, 1, INT32_MAX)) {
  shift = std::bit_width(value - 1);
  multiplier = (((uint64_t{1} << shift) - value) << 32) / value + 1;
}

Parameter::Parameter(double value) : words{std::bit_cast<uint32_t>(static_cast<float>(value))} {}

Parameter::Parameter(Divisor divisor)
    : words{divisor.value, divisor.multiplier, divisor.shift}, size(3) {}

Parameter::Parameter(Number number)
    : words{static_cast<uint32_t>(number.bits), static_cast<uint32_t>(number.bits >> 32)},
      size(2),
      alignment(2) {}

uint32_t Parameter::saturated(int64_t value) {
  return std::clamp<int64_t>(value, INT32_MIN, INT32_MAX);
}

void Parameters::append(std::initializer_list<Parameter> members) {
  for (const Parameter& member : members) {
    used_ += used_ % member.alignment;
    for (uint32_t i = 0; i < member.size; ++i) words_.at(used_++) = member.words[i];
  }
}

}  // namespace opgauge::builtin
