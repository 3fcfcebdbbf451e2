// Element types, and the C++ type that stores each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace opgauge {

/// Float64 is the arbiter's alone: no case names it and no delegate meets it.
enum class DType : uint8_t { Float32, Float16, Int32, Int64, Int8, UInt8, Bool, Float64 };

inline constexpr std::array kCaseDTypes = {DType::Float32, DType::Float16, DType::Int32,
                                           DType::Int64,   DType::Int8,    DType::UInt8,
                                           DType::Bool};

/// The bits of an IEEE binary16 value; cases/half.h converts them.
struct Half {
  uint16_t bits;
};

std::string_view name_of(DType dtype);

/// Takes opgauge's and PyTorch's spellings (`float16`, `half`, `torch.half`); rejects any other.
DType parse_dtype(std::string_view name);

constexpr bool is_floating(DType dtype) {
  return dtype == DType::Float32 || dtype == DType::Float16 || dtype == DType::Float64;
}

/// Calls `visitor` with a zero of the type that stores `dtype`. A bool is a byte, 0 or 1.
template <class Visitor>
constexpr decltype(auto) visit_storage(DType dtype, Visitor&& visitor) {
  switch (dtype) {
    case DType::Float32:
      return visitor(float{});
    case DType::Float16:
      return visitor(Half{});
    case DType::Int32:
      return visitor(int32_t{});
    case DType::Int64:
      return visitor(int64_t{});
    case DType::Int8:
      return visitor(int8_t{});
    case DType::UInt8:
    case DType::Bool:
      return visitor(uint8_t{});
    case DType::Float64:
      break;
  }
  return visitor(double{});
}

constexpr size_t size_of(DType dtype) {
  return visit_storage(dtype, [](auto element) { return sizeof element; });
}

/// The dtype of an arithmetic C++ type.
template <class T>
inline constexpr DType kDTypeOf = std::is_same_v<T, float>     ? DType::Float32
                                  : std::is_same_v<T, double>  ? DType::Float64
                                  : std::is_same_v<T, int32_t> ? DType::Int32
                                  : std::is_same_v<T, int64_t> ? DType::Int64
                                  : std::is_same_v<T, int8_t>  ? DType::Int8
                                  : std::is_same_v<T, uint8_t> ? DType::UInt8
                                  : std::is_same_v<T, bool>    ? DType::Bool
                                                               : DType::Float16;

}  // namespace opgauge
