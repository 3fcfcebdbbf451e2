// A kernel's own arguments, which reach it as push constants.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace opgauge::builtin {

constexpr int64_t divide_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return divide_up(value, unit) * unit; }

/// Lets a shader divide any number below 2^31 by multiplying, which software drivers vectorise.
struct Divisor {
  /// Zero stands for one: it is the size of an empty dim, whose elements nobody asks for.
  explicit Divisor(int64_t divisor);
  Divisor() = default;

  uint32_t value = 1;
  uint32_t multiplier = 1;
  uint32_t shift = 0;
};

/// The two words of `Number` in shaders/number.glsl.
struct Number {
  uint64_t bits = 0;
};

/// One member of a push constant block.
struct Parameter {
  /// An `int`, `uint` or `bool`. Saturates at the range of `int`.
  template <std::integral T>
  Parameter(T value) : words{saturated(value)} {}
  Parameter(double value);
  Parameter(Divisor divisor);
  Parameter(Number number);

  std::array<uint32_t, 3> words{};
  uint32_t size = 1;
  uint32_t alignment = 1;

 private:
  static uint32_t saturated(int64_t value);
};

/// The members in the order in which the kernel declares them.
class Parameters {
 public:
  /// Every device has room for this many.
  static constexpr uint32_t kBytes = 128;

  Parameters() = default;
  Parameters(std::initializer_list<Parameter> members) { append(members); }

  void append(std::initializer_list<Parameter> members);
  std::span<const uint32_t> words() const { return words_; }

 private:
  std::array<uint32_t, kBytes / 4> words_{};
  size_t used_ = 0;
};

}  // namespace opgauge::builtin
