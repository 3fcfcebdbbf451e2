// Where general faults are planted, and the op family that a target belongs to.
#include <array>

#include "harness/mutate/faults.h"
#include "harness/pattern.h"

namespace opgauge::mutate {
namespace {

struct SharedKernelUse {
  std::string_view where;
  std::string_view op;
  int work;
};

constexpr int kComputesBoth = kComputesFloats | kComputesIntegers;

/// The other kernels serve many ops, and often on the way to a result. Each is taken here for ops
/// whose output it writes.
constexpr auto kSharedKernelUses = std::to_array<SharedKernelUse>({
    {"arange", "arange", kComputesBoth},
    {"average_pool", "avg_pool2d", kComputesFloats},
    {"concatenate", "cat", kMoves},
    {"convolution.forward", "convolution", kComputesFloats},
    {"convolution.transposed", "convolution", kComputesFloats},
    {"copy", "constant_pad_nd", kMoves},
    {"copy", "expand_copy", kMoves},
    {"copy", "flip", kMoves},
    {"copy", "permute_copy", kMoves},
    {"copy", "pixel_shuffle", kMoves},
    {"copy", "repeat", kMoves},
    {"copy", "select_copy", kMoves},
    {"copy", "slice_copy", kMoves},
    {"copy", "split_with_sizes_copy", kMoves},
    {"dequantize_nibbles", "embedding_q4gsw", kComputesFloats},
    {"finish_tiles", "convolution", kComputesFloats},
    {"finish_tiles", "linear", kComputesFloats},
    {"grid_sample", "grid_sampler_2d", kComputesFloats},
    {"max_pool.values", "max_pool2d", kMoves},
    {"normalize", "_native_batch_norm_legit_no_training", kComputesFloats},
    {"normalize", "native_group_norm", kComputesFloats},
    {"normalize", "native_layer_norm", kComputesFloats},
    {"normalize", "rms_norm", kComputesFloats},
    {"overwrite.indexed", "index_copy", kMoves},
    {"overwrite.slice", "slice_scatter", kMoves},
    {"overwrite.slice", "update_cache", kMoves},
    {"product", "addmm", kComputesBoth},
    {"product", "bmm", kComputesBoth},
    {"product", "linear", kComputesBoth},
    {"product", "linear_q4gsw", kComputesFloats},
    {"product", "mm", kComputesBoth},
    {"product", "scaled_dot_product_attention", kComputesFloats},
    {"quantize", "quantize_per_tensor", kDecides},
    {"reduce.max", "amax", kMoves},
    {"reduce.min", "amin", kMoves},
    {"reduce.sum", "mean", kComputesFloats},
    {"reduce.sum", "sum", kComputesBoth},
    {"reduce.sum_of_squares", "var", kComputesFloats},
    {"rotary", "apply_rotary_emb", kComputesFloats},
    {"scan", "cumsum", kComputesBoth},
    {"softmax.log_softmax", "_log_softmax", kComputesFloats},
    {"softmax.softmax", "_softmax", kComputesFloats},
    {"take", "embedding", kMoves},
    {"take", "gather", kMoves},
    {"take", "index_select", kMoves},
    {"triangle", "tril", kMoves},
    {"upsample.bilinear", "upsample_bilinear2d", kComputesFloats},
    {"upsample.nearest", "upsample_nearest2d", kMoves},
    {"view.keep", "_to_copy", kMoves},
    {"view.keep", "view_copy", kMoves},
    {"where", "where", kMoves},
});

struct Family {
  std::string_view name;

  /// Patterns for `KERNEL.FORMULA/OP`. The first family with a match has the target.
  std::vector<std::string> members;
};

}  // namespace

std::vector<GeneralTarget> general_targets() {
  std::vector<GeneralTarget> targets;
  targets.reserve(std::size(kSharedKernelUses));
  for (const auto& [where, op, work] : kSharedKernelUses) {
    targets.push_back({std::string(where), op, work});
  }
  for (const std::string& kernel : kernel_names()) {
    if (!kernel.starts_with("pointwise_")) continue;
    const int work = kernel == "pointwise_integer" ? kComputesIntegers
                     : kernel == "pointwise_exact" ? kDecides
                                                   : kComputesFloats;
    for (const std::string& formula : KernelSource(kernel).formulas()) {
      targets.push_back({(kernel + '.').append(formula), "", work});
    }
  }
  return targets;
}

std::string_view family_of(const Target& target) {
  static const std::vector<Family> families = {
      {"transformer", {"*attention*", "*sdpa", "*update_cache", "rotary.*"}},
      {"quantized", {"*quantize*", "*q4gsw", "*q8*"}},
      {"norms", {"*norm*", "pair.*", "*.inverse_deviation/*"}},
      {"softmax", {"*softmax*", "*.sum_of_exponentials/*"}},
      {"convolution", {"*convolution*"}},
      {"products", {"product.*", "*tiles.*"}},
      {"pooling", {"*_pool.*"}},
      {"resampling", {"upsample.*", "grid_sample.*"}},
      {"reductions", {"reduce.*", "find.*", "scan.*"}},
      {"creation", {"arange.*", "fill.*"}},
      {"shape", {"copy.*", "view.*", "concatenate.*"}},
      {"logic", {"*.logical_*", "*.bitwise_*"}},
      {"comparisons", {"*.eq/", "*.ne/", "*.[lg][te]/"}},
      {"binary",
       {"*.add/", "*.sub/", "*.mul/", "*.div*", "*.fmod/", "*.remainder/", "*.pow/", "*.m??imum/"}},
      {"activations", {"*elu*", "*.clamp/", "*.hard*", "*.sigmoid/", "*.silu/", "*.softplus/"}},
      {"unary", {"pointwise_*"}}};
  const std::string formula = target.formulas.empty() ? "" : target.formulas[0];
  const std::string key = target.kernel + '.' + formula + '/' + target.op;
  for (const Family& family : families) {
    if (matches_any(family.members, key)) return family.name;
  }
  return "indexing";
}

}  // namespace opgauge::mutate
