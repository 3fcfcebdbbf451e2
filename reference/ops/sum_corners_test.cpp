// The corners of the ops that add up many terms. Each expected result is that of PyTorch 2.13 or of
// ExecuTorch's Python definition.
#include <gmock/gmock.h>

#include "reference/test_corners.h"

namespace opgauge::reference {
namespace {

TEST(SumCorners, Products) {
  expect_corner_results({
      {"mm", "int8", R"("self": {"data": [[100, 100]]}, "mat2": {"data": [[2], [1]]})",
       "int8[1, 1] 44"},
      {"mm", "int64", R"("self": {"data": [[9007199254740993]]}, "mat2": {"data": [[3]]})",
       "int64[1, 1] 27021597764222979"},
      {"addmm", "float32",
       R"("self": {"data": ["nan"]}, "mat1": {"shape": [1, 0]}, "mat2": {"shape": [0, 1]},
          "beta": 0)",
       "float32[1, 1] 0"},
      {"addmm", "int32", R"("self": {"data": [7]}, "mat1": {"data": [[3]]}, "mat2": {"data": [[5]]},
          "beta": 0.6, "alpha": 2.5)",
       "int32[1, 1] 30"},
      {"linear", "float32", R"("input": {"data": [1, 2]}, "weight": {"data": [3, 4]})",
       "float32[] 11"},
  });
  expect_corner_rejections({
      {"mm", "bool", R"("self": {"shape": [2, 2]}, "mat2": {"shape": [2, 2]})", "not be bool"},
      {"mm", "float32", R"("self": {"shape": [2, 3]}, "mat2": {"shape": [4, 2]})",
       "inner size is 4"},
      {"mm", "float32", R"("self": {"shape": [65536, 0]}, "mat2": {"shape": [0, 65536]})",
       "past the limit"},
      {"bmm", "float32", R"("self": {"shape": [2, 1, 1]}, "mat2": {"shape": [1, 1, 1]})",
       "batch sizes 2 and 1"},
      {"linear", "float32",
       R"("input": {"shape": [3]}, "weight": {"shape": [2, 3], "dtype": "float16"})",
       "weight must be float32"},
      {"addmm", "float32",
       R"("self": {"shape": [2, 1]}, "mat1": {"shape": [1, 1]}, "mat2": {"shape": [1, 1]})",
       "does not broadcast"},
  });
}

std::string convolution_of_five(std::string_view weight, std::string_view rest) {
  return fmt::format(R"("input": {{"data": [[[1, 2, 3, 4, 5]]]}}, "weight": {}, "bias": null, {})",
                     weight, rest);
}

TEST(SumCorners, Convolution) {
  const auto with = [](int64_t stride, int64_t padding, int64_t dilation, bool transposed,
                       int64_t output_padding, int64_t groups = 1) {
    return convolution_of_five(
        R"({"data": [[[10, 1]]]})",
        fmt::format(R"("stride": [{}], "padding": [{}], "dilation": [{}], "transposed": {},
          "output_padding": [{}], "groups": {})",
                    stride, padding, dilation, transposed, output_padding, groups));
  };
  expect_corner_results({
      {"convolution", "int32", with(2, 1, 2, false, 0).c_str(), "int32[1, 1, 3] 2 24 40"},
      {"convolution", "float32", with(2, 1, 1, true, 1).c_str(),
       "float32[1, 1, 9] 1 20 2 30 3 40 4 50 5"},
  });
  expect_corner_rejections({
      {"convolution", "float32", with(0, 0, 1, false, 0).c_str(), "stride must be from 1"},
      {"convolution", "float32", with(1, 0, 5, false, 0).c_str(), "does not fit"},
      {"convolution", "float32", with(1, INT64_MAX, 1, false, 0).c_str(), "padding must be from 0"},
      {"convolution", "float32", with(INT32_MAX, 0, INT32_MAX, true, 0).c_str(), "past the limit"},
      {"convolution", "float32", with(2, 0, 1, true, 2).c_str(), "output_padding must be less"},
      {"convolution", "float32", with(1, 3, 1, true, 0).c_str(), "a size of 0"},
      {"convolution", "float32", with(1, 0, 1, false, 0, 2).c_str(), "multiple of groups"},
  });
}

TEST(SumCorners, Pooling) {
  expect_corner_results({
      {"avg_pool2d", "int64", R"("self": {"data": [[[-3, -4]]]}, "kernel_size": [1, 2])",
       "int64[1, 1, 1] -3"},
      {"avg_pool2d", "float32",
       R"("self": {"data": [[[1, 2, 6]]]}, "kernel_size": [1, 2], "ceil_mode": true)",
       "float32[1, 1, 2] 1.5 6"},
      {"max_pool2d", "float32", R"("self": {"data": [[[1, 2]]]}, "kernel_size": [1, 2], "stride": 1,
          "padding": [0, 1], "dilation": [1, 3])",
       "float32[1, 1, 1] -inf"},
      {"max_pool2d", "float32", R"("self": {"data": [[[1, "nan", 2]]]}, "kernel_size": [1, 3])",
       "float32[1, 1, 1] nan"},
  });
  expect_corner_rejections({
      {"avg_pool2d", "int32", R"("self": {"shape": [1, 2, 2]}, "kernel_size": 2)", "floating"},
      {"avg_pool2d", "float32",
       R"("self": {"shape": [1, 2, 2]}, "kernel_size": 2, "divisor_override": 0)", "not be zero"},
      {"max_pool2d", "float32", R"("self": {"shape": [1, 4, 4]}, "kernel_size": 3, "padding": 2)",
       "more than half"},
      {"max_pool2d", "float32", R"("self": {"shape": [0, 4, 4]}, "kernel_size": 3)",
       "only the batch"},
  });
}

TEST(SumCorners, Reductions) {
  expect_corner_results({
      {"sum.dim_IntList", "bool", R"("self": {"data": [true, true]}, "dim": null)", "int64[] 2"},
      {"sum.dim_IntList", "float32",
       R"("self": {"data": [1.6, 1.6]}, "dim": [0], "dtype": "int32")", "int32[] 2"},
      {"sum.dim_IntList", "int64", R"("self": {"data": [1, -1]}, "dim": [], "dtype": "bool")",
       "bool[] 1"},
      {"mean.dim", "float32", R"("self": {"shape": [0]}, "dim": [0])", "float32[] nan"},
      {"var.dim", "float32", R"("self": {"data": [5]}, "dim": [0])", "float32[] nan"},
      {"argmin", "float32", R"("self": {"data": [1, "nan", "nan"]})", "int64[] 1"},
      {"argmax", "int32", R"("self": {"data": [[1, 7], [7, 7]]}, "keepdim": true)",
       "int64[1, 1] 1"},
      {"cumsum", "int8", R"("self": {"data": [[100, 1], [100, 2]]}, "dim": -2)",
       "int64[2, 2] 100 1 200 3"},
  });
  expect_corner_rejections({
      {"sum.dim_IntList", "float32", R"("self": {"shape": [2, 2]}, "dim": [1, -1])",
       "more than once"},
      {"mean.dim", "int32", R"("self": {"shape": [2]}, "dim": [0])", "must be floating"},
      {"amax", "float32", R"("self": {"shape": [0, 3]})", "an empty dim"},
      {"argmax", "bool", R"("self": {"shape": [2]})", "not be bool"},
      {"cumsum", "float32", R"("self": {"shape": [2]}, "dim": 1)", "out of range"},
  });
}

TEST(SumCorners, NormsAndAttention) {
  expect_corner_results({
      {"_softmax", "float32", R"("self": {"data": ["-inf", 1]}, "dim": 0, "half_to_float": false)",
       "float32[2] 0 1"},
      {"_log_softmax", "float32",
       R"("self": {"data": ["inf", 1]}, "dim": 0, "half_to_float": false)", "float32[2] nan nan"},
      {"rms_norm", "float16", R"("input": {"data": [0.001]}, "normalized_shape": [1])",
       "float16[1] 0.9453125"},
      {"scaled_dot_product_attention", "float32",
       R"("query": {"data": [[0], [0]]}, "key": {"shape": [2, 1]},
          "value": {"data": [[2], [4]]},
          "attn_mask": {"data": [[true, true], [false, false]], "dtype": "bool"})",
       "float32[2, 1] 3 0"},
      {"llama::custom_sdpa", "float32",
       R"("query": {"data": [[[[0]]]]}, "key": {"shape": [1, 3, 1, 1]},
          "value": {"shape": [1, 3, 1, 1], "data": [2, 4, "nan"]}, "start_pos": 1)",
       "float32[1, 1, 1, 1] 3"},
  });
  expect_corner_rejections({
      {"native_layer_norm", "float32",
       R"("input": {"shape": [2, 3]}, "normalized_shape": [2], "weight": null,
          "bias": null, "eps": 1)",
       "must be the last sizes"},
      {"native_group_norm", "float32",
       R"("input": {"shape": [1, 4]}, "weight": null, "bias": null, "N": 1, "C": 4,
          "HxW": 1, "group": 3, "eps": 1)",
       "do not divide"},
      {"native_group_norm", "float32",
       R"("input": {"shape": [0]}, "weight": null, "bias": null, "N": 4294967296,
          "C": 4294967296, "HxW": 1, "group": 1, "eps": 1)",
       "past the limit"},
      {"scaled_dot_product_attention", "float32",
       R"("query": {"shape": [4, 1, 2]}, "key": {"shape": [3, 1, 2]},
          "value": {"shape": [3, 1, 2]}, "enable_gqa": true)",
       "no multiple"},
      {"scaled_dot_product_attention", "float32",
       R"("query": {"shape": [1, 2]}, "key": {"shape": [1, 2]}, "value": {"shape": [1, 2]},
          "dropout_p": 0.5)",
       "no reference"},
      {"llama::update_cache", "float32",
       R"("value": {"shape": [1, 2, 1, 1]}, "cache": {"shape": [1, 3, 1, 1]},
          "start_pos": 9223372036854775807)",
       "do not fit"},
  });
}

TEST(SumCorners, Resampling) {
  expect_corner_results({
      {"upsample_bilinear2d.vec", "uint8",
       R"("input": {"data": [[[[0, 255, 3]]]]}, "output_size": [1, 7],
          "align_corners": false, "scale_factors": null)",
       "uint8[1, 1, 1, 7] 0 36 146 255 147 39 3"},
      {"upsample_bilinear2d.vec", "float32",
       R"("input": {"data": [[[[0, 1, 2, 3]]]]}, "output_size": null,
          "align_corners": false, "scale_factors": [1.0, 1.2])",
       "float32[1, 1, 1, 4] 0 1 2 3"},
      {"grid_sampler_2d", "float32", R"("input": {"data": [[[[1, 2, 3]]]]},
          "grid": {"data": [[[[-0.5, 0], [0.5, 0], [1e30, 0]]]]}, "interpolation_mode": 1,
          "padding_mode": 0, "align_corners": true)",
       "float32[1, 1, 1, 3] 1 3 0"},
  });
  expect_corner_rejections({
      {"upsample_nearest2d.vec", "float32",
       R"("input": {"shape": [1, 1, 2, 2]}, "output_size": null, "scale_factors": null)", "either"},
      {"upsample_nearest2d.vec", "float32",
       R"("input": {"shape": [1, 1, 2, 2]}, "output_size": null,
          "scale_factors": [1.0, 1e300])",
       "gives a size"},
      {"grid_sampler_2d", "float32",
       R"("input": {"shape": [1, 1, 2, 2]}, "grid": {"shape": [1, 1, 1, 2]},
          "interpolation_mode": 3, "padding_mode": 0, "align_corners": true)",
       "0, 1 or 2"},
  });
}

TEST(SumCorners, Quantized) {
  expect_corner_results({
      {"quantized_decomposed::quantize_per_tensor", "float32",
       R"("input": {"data": [0.25, 0.75, "inf"]}, "scale": 0.5, "zero_point": 1,
          "quant_min": -8, "quant_max": 7, "dtype": "int8")",
       "int8[3] 1 3 7"},
      {"et_vk::linear_q4gsw", "float32",
       R"("self": {"data": [1, 100]}, "weights": {"data": [[167]], "dtype": "uint8"},
          "weight_scales": {"data": [[2]]}, "group_size": 2)",
       "float32[1] 398"},
      {"et_vk::embedding_q4gsw", "float16",
       R"("weight": {"data": [[167]], "dtype": "uint8"}, "weight_scales": {"data": [2]},
          "group_size": 2, "indices": {"data": [0], "dtype": "int64"})",
       "float32[1, 2] 4 -2"},
  });
  expect_corner_rejections({
      {"quantized_decomposed::quantize_per_tensor", "float32",
       R"("input": {"shape": [1]}, "scale": 1, "zero_point": 0, "quant_min": 0,
          "quant_max": 255, "dtype": "int8")",
       "quant_max 255 does not fit"},
      {"et_vk::linear_q4gsw", "float32",
       R"("self": {"shape": [6]}, "weights": {"shape": [1, 3], "dtype": "uint8"},
          "weight_scales": {"shape": [1, 1]}, "group_size": 4)",
       "does not divide"},
      {"et_vk::embedding_q4gsw", "float32", R"("weight": {"shape": [2, 1], "dtype": "uint8"},
          "weight_scales": {"shape": [2, 1]}, "group_size": 2,
          "indices": {"data": [2], "dtype": "int32"})",
       "index 2 is out of range"},
  });
}

}  // namespace
}  // namespace opgauge::reference
