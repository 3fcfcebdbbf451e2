// Mistakes and shortcuts that are known from other back ends' sums, windows, lookups and moves.
#include "harness/mutate/faults.h"

namespace opgauge::mutate {
namespace {

constexpr std::string_view kAttention = "scaled_dot_product_attention";
constexpr std::string_view kLayerNorm = "native_layer_norm";
constexpr std::string_view kGroupNorm = "native_group_norm";
constexpr std::string_view kBatchNorm = "_native_batch_norm_legit_no_training";

}  // namespace

// clang-format off
std::vector<SpecificFault> faults_of_sums_and_moves() {
  // As in a shader that takes one type for storage and arithmetic: float32 cases stay right.
  const Fault half_sums = {"float16-accumulator", kPrecision, {{"sum_of", "",
    "if (PLANTED && kReal && dtype_of(1) == kFloat16) "
    "return number_of(to_half(real_of(x) + real_of(y))); $0"}}, Cause::Float16Accumulation};
  const Fault half_folds = {"float16-accumulator", kPrecision, {{kInFormula, "",
    "dtype_of(kInput) == kFloat16 ? number_of(to_half(real_of($0))) : $0"}},
    Cause::Float16Accumulation};
  const Fault stale = {"ignores-a-resize", kStale};
  const Fault clobbers = {"overwrites-its-input", kLifetime, {
    {kAnywhere, "readonly buffer Buffer2", "buffer Buffer2"},
    {"store_quad", "", "if (is_present(2) && !is_texture(2) && "
     "quad.number + 1 == tensors[kOutput].quad_count) words2[kGuardWords] = 0; $0"}}};

  return {
    {"reduce.sum", half_sums, {"sum", "mean", kLayerNorm}},
    {"reduce.sum_of_squares", half_folds, {"var", "rms_norm", kGroupNorm}},
    {"reduce.sum_of_exponentials", half_folds, {"_softmax", "_log_softmax"}},
    {"product", half_sums, {"mm", "bmm", "linear", "addmm", "linear_q4gsw"}},
    {"convolution.forward", half_sums, {"convolution"}},
    {"average_pool", half_sums, {"avg_pool2d"}},
    {"scan", half_sums, {"cumsum"}},
    {"tiles", {"float16-accumulator", kPrecision, {{"main", "tile[p][q] += block[q] * values",
      "tile[p][q] = to_half(tile[p][q] + block[q] * values)"}}, Cause::Float16Accumulation},
      {"mm", "convolution"}},

    {"reduce.sum", stale, {"mean"}},
    {"softmax.softmax", stale, {"_softmax"}},
    {"product", stale, {"linear"}},
    {"convolution.forward", stale, {"convolution"}},
    {"normalize", stale, {kLayerNorm}},
    {"copy", stale, {"permute_copy"}},
    {"product", clobbers},
    {"convolution", clobbers},
    {"pointwise_arithmetic.mul", clobbers},

    {"reduce.sum_of_squares", {"one-pass-variance", kPrecision, {
      {kInFormula, "", "plus_real(total, square(real_of(x)))"},
      {"compute", "return kReal", "if (PLANTED) return number_of(divide(real_of(total), op.divisor)"
       " - center * center * (float(end - begin) / op.divisor)); $0"}}, Cause::OnePassVariance},
      {"var", kLayerNorm, kGroupNorm}},
    {"reduce.sum_of_squares", {"float16-squares", kHalfRange, {{"square", "",
      "return dtype_of(kInput) == kFloat16 && x * x > 65504.0 ? kInfinity : x * x;"}}},
      {"var", kLayerNorm, "rms_norm"}},
    {"reduce.sum", {"float16-sum-overflows", kHalfRange, {{"compute", "return kReal",
      "if (kReal && dtype_of(kInput) == kFloat16 && abs(real_of(total)) > 65504.0) "
      "total = number_of(to_half(real_of(total))); $0"}}}, {"mean"}},
    {"reduce.sum", {"drops-terms-past-a-texel", kTail, {{"compute", "k < end",
      "k < (end > 4 && PLANTED ? end & ~3u : end)"}}}, {"sum", kLayerNorm}},
    {"reduce.max", {"without-the-maximum", kOverflow, {{kInFormula, "", "Number(0)"}}},
      {"_softmax", "_log_softmax", kAttention, "custom_sdpa"}},
    {"reduce.max", {"starts-at-zero", kPadding, {{kInFormula, "", "beats(x, total) ? x : total"}}},
      {"amax", "_softmax", kAttention}},
    {"reduce.max", {"starts-at-minus-65504", kHalfRange, {{kInFormula, "",
      "first && kReal && less(real_of(x), -65504.0) ? number_of(-65504.0) : $0"}}},
      {"amax", "_log_softmax"}},
    {"reduce.max", {"drops-nan", kSpecial, {{"beats", "is_nan(real_of(x)) || ", ""}}}, {"amax"}},
    {"find", {"last-of-ties", kBoundary, {{"compute", "min(found, k)", "k"}}}, {"argmax", "argmin"}},
    {"scan", {"int32-accumulator", kDType, {{"plus", "", "return long_of(int(x.x + y.x));"}}}},

    {"softmax.softmax", {"guards-with-an-epsilon", kFormula, {{kInFormula, "/ sum",
      "/ (sum + 1e-5)"}}}},
    {"softmax.log_softmax", {"log-of-softmax", kOverflow, {{kInFormula, "",
      "logarithm(exponential(shifted) / sum)"}}}},
    {"softmax.attention", {"masked-row-is-nan", kSpecial, {{kInFormula, "",
      "exponential(shifted) / sum"}}}},
    {"attention_mask", {"hides-with-minus-10000", kHalfRange, {{"compute", "negated(kInfinity)",
      "-10000.0"}}}},
    {"attention_mask", {"float16-scores", kPrecision, {{"compute", "load_real(kScores, index)",
      "to_half($0)"}}}},
    {"normalize", {"epsilon-outside-the-root", kFormula, {{"compute",
      "inverse_square_root(load_real(kStatistics, at.x + 1) + op.epsilon)",
      "(1.0 / (square_root(load_real(kStatistics, at.x + 1)) + op.epsilon))"}}},
      {kLayerNorm, kGroupNorm, kBatchNorm, "rms_norm"}},
    {"normalize", {"epsilon-is-always-1e-5", kFormula, {{"compute", "op.epsilon", "1e-5"}}},
      {kLayerNorm, "rms_norm"}},

    {"product", {"tensor-float-operands", kPrecision, {{"product_of", "",
      "if (kReal) return number_of(without_bits(real_of(x), 13) * without_bits(real_of(y), 13)); "
      "$0"}}}, {"mm", kAttention}},
    {"product", {"drops-terms-past-a-texel", kTail, {{"compute", "k < op.depth",
      "k < (op.depth > 4 ? op.depth & ~3u : op.depth)"}}}, {"linear", "custom_sdpa"}},
    {"product", {"ignores-beta", kFormula, {{"compute", "op.beta", "op.alpha"}}}, {"addmm"}},
    {"tiles", {"bfloat16-operands", kPrecision, {{"main", "& masks[p]", "$0 & 0xFFFF0000u"}}}},
    {"tiles", {"tensor-float-operands", kPrecision, {{"main", "& masks[p]", "$0 & 0xFFFFE000u"}}}},
    {"tiles", {"padding-is-read", kPadding, {{"main", "& masks[p]", ""}}, Place::Border}},
    {"tiles", {"ignores-dilation", kFormula, {{"main", " * op.window.dilation", ""}}}},

    {"convolution.forward", {"one-stride-for-both-axes", kIndex, {{"corner_of", "window.stride",
      "window.stride.x"}}}},
    {"convolution.forward", {"pads-with-the-edge", kPadding, {{kInFormula, "",
      "clamp($0, ivec2(0), op.window.input_size - 1)"}}, Place::Border}},
    {"convolution.transposed", {"ignores-dilation", kFormula, {{kInFormula,
      " * op.window.dilation", ""}}}},
    {"average_pool", {"always-counts-padding", kFormula, {{"compute", "op.count_padding", "true"}},
      Place::Border}},
    {"average_pool", {"counts-past-the-padding", kBoundary, {{"compute", "? end - begin",
      "? op.window.kernel"}}, Place::Border}},
    {"max_pool.values", {"pads-with-zeros", kPadding, {{"compute", "continue;",
      "{ if (beats(Number(0), best)) best = Number(0); place = max(place, 0); continue; }"}},
      Place::Border}},
    {"max_pool.indices", {"last-of-ties", kBoundary, {{"compute", "beats(value, best)",
      "$0 || value == best"}}}},

    {"upsample.nearest", {"samples-the-centre", kFormula, {{"nearest", "pixel * op.scale",
      "(pixel + 0.5) * op.scale"}}}},
    {"upsample.nearest", {"float16-coordinates", kHalfRange, {{"nearest", "pixel * op.scale",
      "vec2(to_half(pixel.x), to_half(pixel.y)) * op.scale"}}}},
    {"upsample.bilinear", {"weights-of-8-bits", kPrecision, {{"bilinear", "float total",
      "beyond = roundEven(beyond * 256.0) / 256.0; $0"}}}},
    {"grid_sample", {"ties-round-up", kBoundary, {{"tap_pixel", "round_to_even(place)",
      "round_down(place + 0.5)"}}}},
    {"grid_sample", {"catmull-rom-cubic", kFormula, {{"cubic_weight", "", "return d <= 1.0 ? "
      "(1.5 * d - 2.5) * d * d + 1.0 : ((-0.5 * d + 2.5) * d - 4.0) * d + 2.0;"}}}},

    {"quantize", {"ties-away-from-zero", kBoundary, {{"round_to_even", "",
      "if (abs(x - round_to_zero(x)) == 0.5) return x + with_sign_of(0.5, x); $0"}}},
      {"quantize_per_tensor", "q8ta_add", "q8ta_conv2d"}},
    {"quantize", {"symmetric-limits", kBoundary, {{"compute", "long_of(op.low)",
      "long_of(max(op.low, -op.high))"}}}, {"quantize_per_tensor", "q8ta_conv2d"}},
    {"dequantize_nibbles", {"float16-scales", kPrecision, {{"compute", "* scale",
      "* to_half(scale)"}}}, {"linear_q4gsw", "embedding_q4gsw"}},

    {"take", {"float16-indices", kHalfRange, {{"load_index", "return",
      "position = int(to_half(float(position))); $0"}}}, {"embedding", "gather", "index_select"}},
    {"index_offset", {"negative-index-is-zero", kIndex, {{"load_index", "position + size", "0"}}}},
    {"where", {"blends-by-multiplying", kSpecial, {{"compute", "return",
      "if (dtype_of(2) == kFloat32 && dtype_of(3) == kFloat32 && !(is_finite(load_real(2, at.y)) "
      "&& is_finite(load_real(3, at.z)))) return number_of(kNaN); $0"}}}},
    {"copy", {"pads-with-zeros", kFormula, {{"compute", "op.padding", "Number(0)"}}},
      {"constant_pad_nd"}},
    {"copy", {"four-dims-at-most", kIndex, {{"walk", "kLongWalk", "false"}}}, {"permute_copy"}},
    {"pointwise_arithmetic.add", {"second-operand-is-not-broadcast", kIndex, {{"main",
      "walk(index).xy", "uvec2(walk(index).x)"}}}},
    {"view.truncate", {"rounds", kFormula, {{kInFormula, "real_of(value)", "round_to_even($0)"}}}},
    {"arange", {"float16-counter", kHalfRange, {{"compute", "",
      "index = uint(min(to_half(float(index)), 65504.0)); $0"}}}},
    {"fill", {"float16-value", kPrecision, {{"set_lane", "", "if (dtype_of(kOutput) == kFloat32) "
      "bits.x = floatBitsToUint(to_half(uintBitsToFloat(bits.x))); $0"}}}},
  };
}
// clang-format on

}  // namespace opgauge::mutate
