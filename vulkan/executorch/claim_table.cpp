// One row for each group of ops that ExecuTorch claims alike.
#include <functional>
#include <map>
#include <sstream>
#include <string>

#include <fmt/core.h>

#include "vulkan/delegate.h"
#include "vulkan/executorch/claims.h"
#include "vulkan/executorch/conditions.h"

namespace opgauge::executorch {
namespace {

using enum Trait;

constexpr DTypeSet kFloats = {DType::Float32, DType::Float16};
constexpr DTypeSet kIntegers = {DType::Int32, DType::Int64};
constexpr DTypeSet kBools = {DType::Bool};
constexpr DTypeSet kQuantized = {DType::Int8};
constexpr DTypeSet kNumbers = kFloats | kIntegers;
constexpr DTypeSet kNumbersAndBools = kNumbers | kBools;

class ClaimTable {
 public:
  ClaimTable() {
    add_pointwise();
    add_layers();
    add_reductions();
    add_moves();
    add_creation();
    add_quantized();
    add_language_model();
  }

  const Claim* find(std::string_view op) const {
    const auto found = claims_.find(op);
    return found == claims_.end() ? nullptr : &found->second;
  }

 private:
  /// `names` are parted by spaces, and leave out the overload `default`.
  void add(std::string_view space, std::string_view names, const Claim& claim) {
    std::istringstream words{std::string(names)};
    for (std::string name; words >> name;) {
      const bool has_overload = name.find('.') != std::string::npos;
      claims_[fmt::format("{}.{}{}", space, name, has_overload ? "" : ".default")] = claim;
    }
  }

  void aten(std::string_view names, const Claim& claim) { add("aten", names, claim); }

  void add_pointwise() {
    aten(
        "abs cos exp gelu hardshrink hardswish hardtanh leaky_relu neg relu round rsqrt sigmoid "
        "sin sqrt tanh",
        {kAnyLayout, kFloats, {Resizes}});
    aten("hardsigmoid log10 relu6 tan", {kAnyLayout, kFloats, {Resizes, Unlisted}});
    aten("clamp", {kAnyLayout, kNumbers, {Resizes}});
    aten("add.Tensor sub.Tensor mul.Tensor div.Tensor div.Tensor_mode pow.Tensor_Tensor minimum",
         {kAnyLayout, kNumbers, {Resizes, HighRank, Promotes}});
    aten("eq.Tensor lt.Tensor le.Tensor gt.Tensor ge.Tensor",
         {kAnyLayout, kNumbers, {Resizes, HighRank, Promotes}, kBools});
    aten("eq.Scalar ne.Scalar lt.Scalar le.Scalar gt.Scalar ge.Scalar",
         {kAnyLayout, kNumbers, {Resizes, HighRank}, kBools});
    aten("bitwise_and.Tensor bitwise_or.Tensor bitwise_not logical_and logical_or logical_not",
         {kAnyLayout, kBools, {Resizes, HighRank}});
    aten("pow.Tensor_Scalar", {kAnyLayout, kFloats, {Resizes, HighRank}});
    aten("where.self", {kAnyLayout, kFloats, {Resizes}});
  }

  void add_layers() {
    const std::vector<std::string_view> affine = {"weight", "bias"};
    aten("mm bmm addmm", {.layouts = kContiguous,
                          .dtypes = kFloats,
                          .traits = {Resizes},
                          .optional_weights = {"mat2"}});
    aten("linear", {kContiguous, kFloats, {Resizes}, {}, affine});
    aten("convolution", {.dtypes = kFloats,
                         .traits = {Resizes},
                         .weights = affine,
                         .condition = convolution_layouts});
    aten("avg_pool2d max_pool2d max_pool2d_with_indices",
         {kChannels, kFloats, {Resizes}, kIntegers});
    aten("_native_batch_norm_legit_no_training",
         {kChannels, kFloats, {Resizes}, {}, {"weight", "bias", "running_mean", "running_var"}});
    aten("native_group_norm", {kChannels, kFloats, {}, {}, affine});
    aten("native_layer_norm", {kAnyLayout, kFloats, {Resizes}, {}, affine});
    aten("_softmax _log_softmax", {kAnyLayout, kFloats, {Resizes}});
    aten("upsample_nearest2d.vec upsample_bilinear2d.vec", {kChannels, kFloats});
    aten("grid_sampler_2d",
         {.dtypes = kFloats, .traits = {Resizes}, .condition = grid_sampler_layouts});
  }

  void add_reductions() {
    aten("sum.dim_IntList mean.dim amax amin",
         {.dtypes = kFloats, .traits = {Resizes, HighRank}, .condition = reduction_layouts});
    aten("argmax argmin", {.dtypes = kFloats,
                           .traits = {Resizes, HighRank},
                           .results = kIntegers,
                           .condition = reduction_layouts});
    aten("var.dim",
         {.dtypes = kFloats, .traits = {Resizes, Unlisted}, .condition = variance_layouts});
  }

  void add_moves() {
    aten(
        "gather permute permute_copy select.int select_copy.int slice.Tensor slice_copy.Tensor "
        "split_with_sizes_copy squeeze_copy.dims unsqueeze_copy view_copy",
        {kAnyLayout, kNumbersAndBools, {Resizes, HighRank}});
    aten("clone", {.layouts = kAnyLayout,
                   .dtypes = kNumbersAndBools,
                   .traits = {Resizes, HighRank},
                   .omitted_arguments = 1});
    aten("_to_copy", {.dtypes = kNumbersAndBools,
                      .traits = {Resizes},
                      .omitted_arguments = 5,
                      .condition = cast_layouts});
    aten("expand_copy", {kAnyLayout, kNumbersAndBools, {HighRank}});
    aten("cat", {kAnyLayout, kNumbers, {Resizes}});
    aten("constant_pad_nd", {kAnyLayout, kNumbersAndBools, {Resizes}});
    aten("repeat", {kAnyLayout, kNumbersAndBools});
    aten("flip index_select", {kChannels, kNumbersAndBools});
    aten("pixel_shuffle", {kAnyLayout, kFloats, {Resizes}});
    aten("unfold_copy", {kAnyLayout, kFloats, {Unlisted}});
    aten("repeat_interleave.self_int",
         {.dtypes = kFloats, .traits = {Unlisted}, .condition = repeat_interleave_layouts});
    aten("index.Tensor", {.dtypes = kNumbers, .traits = {Resizes}, .condition = index_layouts});
    aten("embedding", {kAnyLayout, kFloats, {Resizes}, {}, {"weight"}});
  }

  void add_creation() {
    aten("full zeros ones",
         {.layouts = kAnyLayout, .dtypes = kNumbersAndBools, .omitted_arguments = 3});
    aten("full_like zeros_like ones_like",
         {.layouts = kAnyLayout, .dtypes = kNumbersAndBools, .omitted_arguments = 4});
    aten("arange.start_step", {.layouts = kAnyLayout, .dtypes = kNumbers, .omitted_arguments = 3});
    aten("scalar_tensor", {.layouts = kChannels, .dtypes = kNumbers, .omitted_arguments = 3});
  }

  void add_quantized() {
    const std::vector<std::string_view> weights = {"weights", "weight_sums",  "weight_scales",
                                                   "bias",    "input_scales", "input_zp"};
    aten("_weight_int8pack_mm", {kContiguous, kFloats, {Resizes}, {}, {"mat2", "scales"}});
    add("quantized_decomposed", "quantize_per_tensor dequantize_per_tensor",
        {kBuffer | kChannels, kFloats | kQuantized, {HighRank}});
    add("et_vk", "linear_q4gsw linear_q8ta_q8csw linear_dq8ca_q4gsw",
        {.dtypes = kFloats, .weights = weights, .condition = quantized_linear_layouts});
    add("et_vk", "embedding_q4gsw",
        {.dtypes = kFloats,
         .traits = {Resizes},
         .weights = {"weight", "weight_scales"},
         .condition = quantized_embedding_layouts});
    add("et_vk", "q8ta_add", {kAnyLayout, kQuantized});
    add("et_vk", "q8ta_conv2d",
        {.dtypes = kQuantized, .weights = weights, .condition = quantized_convolution_layouts});
  }

  void add_language_model() {
    add("et_vk", "rms_norm", {kContiguous, kFloats, {Resizes}, {}, {"weight"}});
    add("et_vk", "apply_rotary_emb", {kContiguous, kFloats, {Resizes, HighRank}});
    add("llama", "update_cache custom_sdpa", {kContiguous, kFloats, {Resizes}});
  }

  std::map<std::string, Claim, std::less<>> claims_;
};

}  // namespace

const Claim& claim_for(std::string_view op) {
  static const ClaimTable table;
  if (const Claim* claim = table.find(op)) return *claim;
  throw Unsupported(fmt::format("ExecuTorch's Vulkan back end has no {}", op));
}

}  // namespace opgauge::executorch
