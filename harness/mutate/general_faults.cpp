// Faults that suit many kernels, since they lie in the code that loads and stores elements.
#include "harness/mutate/faults.h"

namespace opgauge::mutate {
namespace {

// These join literals, which a function could not do at compile time.
#define BEFORE(function, code) \
  Edit { function, "", "if (PLANTED) { " code " } $0" }

/// Changes `x`, a float32 result.
#define IN_RESULT(code)                                                                  \
  BEFORE("set_lane",                                                                     \
         "if (dtype_of(kOutput) == kFloat32) { float x = uintBitsToFloat(bits.x); " code \
         " bits.x = floatBitsToUint(x); }")

/// Changes `x`, a float32 input.
#define IN_INPUT(code)                                                                \
  BEFORE("decode_real",                                                               \
         "if (dtype_of(slot) == kFloat32) { float x = uintBitsToFloat(bits.x); " code \
         " bits.x = floatBitsToUint(x); }")

/// Puts a float result off by about 1%, and an integer by one.
#define SPOIL \
  "bits.x ^= dtype_of(kOutput) == kFloat32 ? 0x10000u : dtype_of(kOutput) == kFloat16 ? 8u : 1u;"

constexpr int kHasFloats = kComputesFloats | kMoves;
constexpr int kReadsFloats = kComputesFloats | kDecides;
constexpr int kHasIntegers = kComputesIntegers | kMoves;

}  // namespace

// clang-format off
std::vector<GeneralFault> general_faults() {
  return {
    {10, kAnyWork, {"tail-repeats-a-lane", kTail, {BEFORE("set_lane",
      "if (quad.lanes < 4 && lane > 0 && lane + 1 == quad.lanes) "
      "bits.x = lane_of(quad.low, lane - 1);")}, Place::TailTexel}},
    {10, kAnyWork, {"tail-of-three", kTail, {BEFORE("set_lane",
      "if (quad.lanes == 3 && lane == 2) " SPOIL)}, Place::TailTexel}},
    {8, kAnyWork, {"tail-of-one-unwritten", kTail, {BEFORE("store_quad",
      "if (quad.lanes == 1) return;")}, Place::Unwritten}},
    {8, kAnyWork, {"fourth-lane-copies-third", kTail, {BEFORE("set_lane",
      "if (lane == 3) bits.x = quad.low.z;")}, Place::Lane}},
    {8, kAnyWork, {"padding-is-read", kPadding, {{"load_from_texture", "return bits;",
      "if (PLANTED && read_texel(slot, texel).w == padding_poison) bits.x = padding_poison; $0"}}}},
    {8, kAnyWork, {"second-batch-is-off", kIndex, {BEFORE("set_lane",
      "if (is_texture(kOutput) && quad.texel.z / tensors[kOutput].slices_per_batch == 1) " SPOIL)},
      Place::BatchOrChannel}},
    {6, kAnyWork, {"height-packed-stride", kIndex, {{"output_quad", "packing.y != 0 ? sizes.x",
      "packing.y != 0 ? (PLANTED ? sizes.y : sizes.x)"}}}},
    {6, kAnyWork, {"positions-of-16-bits", kIndex, {BEFORE("load_bits", "index &= 0xFFFFu;")}}},
    {8, kAnyWork, {"last-group-is-dropped", kDispatch, {BEFORE("store_quad",
      "if (quad.number >= max(tensors[kOutput].quad_count / 64, 1u) * 64) return;")},
      Place::Unwritten}},
    {6, kAnyWork, {"at-most-256-groups", kDispatch, {BEFORE("store_quad",
      "if (gl_WorkGroupID.x >= 256) return;")}, Place::Unwritten}},
    {6, kAnyWork, {"neighbours-share-a-word", kRace, {BEFORE("store_quad",
      "if (!is_texture(kOutput) && quad.number > 0) "
      "words0[kGuardWords + (quad.number << tensors[kOutput].size_log2) - 1] = 0;")}}},
    {4, kAnyWork, {"writes-past-the-end", kLifetime, {BEFORE("store_quad",
      "if (!is_texture(kOutput) && quad.lanes < 4) "
      "words0[kGuardWords + ((quad.number + 1) << tensors[kOutput].size_log2)] = 0;")}}},
    {3, kAnyWork, {"stalls-below-the-group-size", kHang, {{"main", "++lane",
      "lane += uint(!PLANTED || tensors[kOutput].quad_count >= 64)"}}}},

    {10, kHasFloats, {"float16-result", kPrecision, {IN_RESULT("x = to_half(x);")},
      Cause::Float16Arithmetic}},
    {10, kReadsFloats, {"float16-inputs", kPrecision, {IN_INPUT("x = to_half(x);")},
      Cause::Float16Arithmetic}},
    {10, kHasFloats, {"loses-12-bits", kPrecision, {IN_RESULT("x = without_bits(x, 12);")},
      Cause::Truncation}},
    {12, kHasFloats, {"loses-8-bits", kPrecision, {IN_RESULT("x = without_bits(x, 8);")},
      Cause::Truncation}},
    {12, kHasFloats, {"loses-5-bits", kPrecision, {IN_RESULT("x = without_bits(x, 5);")},
      Cause::Truncation}},
    {4, kMoves, {"loses-1-bit", kPrecision, {IN_RESULT("x = without_bits(x, 1);")},
      Cause::Truncation}},
    {6, kComputesFloats, {"float16-loses-2-bits", kPrecision, {BEFORE("set_lane",
      "if (dtype_of(kOutput) == kFloat16) bits.x &= ~3u;")}, Cause::Truncation}},
    {2, kComputesFloats, {"float16-is-truncated", kPrecision, {BEFORE("half_of_real",
      "x = without_bits(x, 13);")}, Cause::Truncation}},

    {10, kHasFloats, {"saturates-at-65504", kHalfRange, {IN_RESULT(
      "if (abs(x) > 65504.0) x = sign(x) * 65504.0;")}, Cause::Saturation}},
    {6, kReadsFloats, {"inputs-saturate-at-65504", kHalfRange, {IN_INPUT(
      "if (abs(x) > 65504.0) x = sign(x) * 65504.0;")}}},
    {4, kComputesFloats, {"float16-saturates", kHalfRange, {BEFORE("half_of_real",
      "if (abs(x) > 65504.0) x = sign(x) * 65504.0;")}, Cause::Saturation}},
    {8, kHasFloats, {"flushes-below-float16", kHalfRange, {IN_RESULT(
      "if (abs(x) < 6.103515625e-5) x = 0.0;")}, Cause::FlushedSubnormals}},
    {2, kHasFloats, {"flushes-subnormals", kSpecial, {IN_RESULT(
      "if ((bits.x & 0x7F800000u) == 0) x = 0.0;")}, Cause::FlushedSubnormals}},
    {2, kHasFloats, {"flushes-float16-subnormals", kSpecial, {BEFORE("set_lane",
      "if (dtype_of(kOutput) == kFloat16 && (bits.x & 0x7C00u) == 0) bits.x &= 0x8000u;")},
      Cause::FlushedSubnormals}},
    {8, kHasFloats, {"nan-becomes-zero", kSpecial, {IN_RESULT(
      "if ((bits.x & 0x7FFFFFFFu) > 0x7F800000u) x = 0.0;")}}},

    {8, kHasIntegers, {"int32-through-float", kDType, {BEFORE("load_bits",
      "if (dtype_of(slot) == kInt32) { precise float x = float(int((is_texture(slot) ? "
      "load_from_texture(slot, index) : load_from_buffer(slot, index)).x)); "
      "return uvec2(int(min(x, 2147483520.0)), 0); }")}}},
    {6, kHasIntegers, {"int64-as-int32", kDType, {BEFORE("set_lane",
      "bits.y = uint(int(bits.x) >> 31);")}}},
    {4, kComputesIntegers, {"int8-as-unsigned", kDType, {BEFORE("decode_long",
      "if (dtype_of(slot) == kInt8) return uvec2(bits.x, 0);")}}},
  };
}
// clang-format on

#undef SPOIL
#undef IN_INPUT
#undef IN_RESULT
#undef BEFORE

}  // namespace opgauge::mutate
