// The corners of the pointwise and moving ops. Each expected result is PyTorch 2.13's, and PyTorch
// rejects each call that is rejected here.
#include <gmock/gmock.h>

#include "reference/test_corners.h"

namespace opgauge::reference {
namespace {

TEST(Corners, Promotion) {
  expect_corner_results({
      {"add.Tensor", "float16",
       R"("self": {"data": [1]}, "other": {"shape": [], "data": [2], "dtype": "float32"})",
       "float16[1] 3"},
      {"add.Tensor", "int32",
       R"("self": {"data": [1]}, "other": {"shape": [], "data": [0.5], "dtype": "float16"})",
       "float16[1] 1.5"},
      {"add.Tensor", "int8",
       R"("self": {"data": [100]}, "other": {"shape": [], "data": [100], "dtype": "int64"})",
       "int8[1] -56"},
      {"sub.Tensor", "int32",
       R"("self": {"data": [2049]}, "other": {"data": [2048], "dtype": "float16"})",
       "float16[1] 0"},
      {"mul.Tensor", "float16",
       R"("self": {"data": [0, 0.5]}, "other": {"shape": [], "data": [-100000.0], "dtype": "float32"})",
       "float16[2] 0 -49984"},
      {"div.Tensor", "int32", R"("self": {"data": [7]}, "other": {"data": [2]})", "float32[1] 3.5"},
      {"clamp", "int32", R"("self": {"data": [1, 5]}, "max": 2.5)", "float32[2] 1 2.5"},
      {"hardtanh", "int32", R"("self": {"data": [-5, 5]}, "min_val": -2.5, "max_val": 2.5)",
       "int32[2] -2 2"},
      {"pow.Tensor_Scalar", "bool", R"("self": {"data": [true, false]}, "exponent": 2)",
       "int64[2] 1 0"},
      {"eq.Scalar", "float16", R"("self": {"data": [0.1]}, "other": 0.1)", "bool[1] 1"},
      {"eq.Scalar", "int8", R"("self": {"data": [44, 1]}, "other": 300)", "bool[2] 1 0"},
      {"gt.Scalar", "uint8", R"("self": {"data": [255, 1]}, "other": -1)", "bool[2] 0 0"},
      {"hardshrink", "float16", R"("self": {"data": [0.3, 0.5]}, "lambd": 0.3)",
       "float16[2] 0 0.5"},
      {"cat", "int64",
       R"("tensors": [{"shape": [0], "dtype": "float16"}, {"data": [[1, 2, 3], [4, 5, 6]]}], "dim": 1)",
       "float16[2, 3] 1 2 3 4 5 6"},
  });
}

TEST(Corners, Integers) {
  expect_corner_results({
      {"add.Tensor", "int64",
       R"("self": {"data": [9223372036854775807, 9007199254740992]}, "other": {"data": [1, 1]})",
       "int64[2] -9223372036854775808 9007199254740993"},
      {"add.Tensor", "bool", R"("self": {"data": [true, false]}, "other": {"data": [true, false]})",
       "bool[2] 1 0"},
      {"abs", "int64", R"("self": {"data": [-9223372036854775808, -3]})",
       "int64[2] -9223372036854775808 3"},
      {"neg", "uint8", R"("self": {"data": [1, 0]})", "uint8[2] 255 0"},
      {"bitwise_not", "bool", R"("self": {"data": [true, false]})", "bool[2] 0 1"},
      {"div.Tensor_mode", "int32",
       R"("self": {"data": [-7, 7, -2147483648]}, "other": {"data": [2, -2, -1]}, "rounding_mode": "floor")",
       "int32[3] -4 -4 -2147483648"},
      {"remainder.Tensor", "int64",
       R"("self": {"data": [-7, 7, -9223372036854775808]}, "other": {"data": [3, -3, -1]})",
       "int64[3] 2 -2 0"},
      {"fmod.Tensor", "int32", R"("self": {"data": [-7, 7]}, "other": {"data": [3, -3]})",
       "int32[2] -1 1"},
      {"pow.Tensor_Tensor", "int32",
       R"("self": {"data": [2, -1, 0, 3]}, "exponent": {"data": [-1, -3, 0, 21]})",
       "int32[4] 0 -1 1 1870418611"},
      {"full", "uint8", R"("size": [1], "fill_value": -1, "dtype": "uint8")", "uint8[1] 255"},
      {"arange.start_step", "int64",
       R"("start": 9007199254740993, "end": 9007199254740996, "step": 2)",
       "int64[2] 9007199254740993 9007199254740995"},
      {"arange.start_step", "int64", R"("start": 0.5, "end": 4.5, "step": 1.5, "dtype": "int32")",
       "int32[3] 0 1 2"},
  });
}

TEST(Corners, SpecialValues) {
  expect_corner_results({
      {"round", "float32", R"("self": {"data": [0.5, 1.5, 2.5, -2.5]})", "float32[4] 0 2 2 -2"},
      {"sign", "float32", R"("self": {"data": ["nan", -2]})", "float32[2] 0 -1"},
      {"relu", "float32", R"("self": {"data": ["nan", "-inf"]})", "float32[2] nan 0"},
      {"clamp", "float32", R"("self": {"data": [1, "nan"]}, "min": 3, "max": 2)",
       "float32[2] 2 nan"},
      {"clamp", "float32", R"("self": {"data": [1]}, "max": "nan")", "float32[1] nan"},
      {"minimum", "float32", R"("self": {"data": ["nan", 1]}, "other": {"data": [1, "nan"]})",
       "float32[2] nan nan"},
      {"pow.Tensor_Scalar", "float32", R"("self": {"data": ["-inf", 4]}, "exponent": 0.5)",
       "float32[2] nan 2"},
      {"pow.Tensor_Scalar", "float16", R"("self": {"data": ["-inf", 4]}, "exponent": 0.5)",
       "float16[2] inf 2"},
      {"div.Tensor_mode", "float32",
       R"("self": {"data": [1, -1, "inf", 1]}, "other": {"data": [0.1, "inf", 2, 0]}, "rounding_mode": "floor")",
       "float32[4] 9 -1 nan inf"},
      {"remainder.Tensor", "float32",
       R"("self": {"data": [1, -1, 1]}, "other": {"data": ["inf", "inf", 0]})",
       "float32[3] 1 inf nan"},
  });
}

TEST(Corners, Moves) {
  expect_corner_results({
      {"constant_pad_nd", "int32",
       R"("self": {"data": [[1, 2, 3], [4, 5, 6]]}, "pad": [-3, 1], "value": 7)",
       "int32[2, 1] 7 7"},
      {"unfold_copy", "int32",
       R"("self": {"shape": [], "data": [3], "dtype": "int32"}, "dimension": 0, "size": 1, "step": 1)",
       "int32[1] 3"},
      {"slice.Tensor", "int32",
       R"("self": {"data": [[1, 2, 3], [4, 5, 6]]}, "dim": 1, "start": -2, "step": 4611686018427387904)",
       "int32[2, 1] 2 5"},
      {"repeat_interleave.self_int", "int32",
       R"("self": {"shape": [], "data": [3], "dtype": "int32"}, "repeats": 2)", "int32[2] 3 3"},
      {"pixel_shuffle", "int32",
       R"("self": {"data": [[[1, 2]], [[3, 4]], [[5, 6]], [[7, 8]]]}, "upscale_factor": 2)",
       "int32[1, 2, 4] 1 3 2 4 5 7 6 8"},
      {"tril", "int32", R"("self": {"data": [[1, 2, 3], [4, 5, 6]]}, "diagonal": -1)",
       "int32[2, 3] 0 0 0 4 0 0"},
      {"gather", "int32",
       R"("self": {"data": [[1, 2, 3], [4, 5, 6]]}, "dim": -1, "index": {"data": [[2, 0]]})",
       "int32[1, 2] 3 1"},
      {"index.Tensor", "int32",
       R"("self": {"data": [[1, 2, 3], [4, 5, 6]]}, "indices": [null, {"data": [true, false, true], "dtype": "bool"}])",
       "int32[2, 2] 1 3 4 6"},
      {"index.Tensor", "int32",
       R"("self": {"data": [[[[1, 2]], [[3, 4]]], [[[5, 6]], [[7, 8]]]]}, "indices": [null, {"data": [1, 0, -1]}, null, {"data": [0]}])",
       "int32[3, 2, 1] 3 7 1 5 3 7"},
  });
}

TEST(Corners, RejectedDTypes) {
  expect_corner_rejections({
      {"gelu", "int32", R"("self": {"shape": [2]})", "floating tensors only"},
      {"neg", "bool", R"("self": {"shape": [2]})", "does not take bool"},
      {"bitwise_not", "float32", R"("self": {"shape": [2]})", "integer and bool tensors only"},
      {"sub.Tensor", "float32",
       R"("self": {"shape": [2]}, "other": {"shape": [2], "dtype": "bool"})", "does not take bool"},
      {"add.Tensor", "int32", R"("self": {"shape": [2]}, "other": {"shape": [2]}, "alpha": 0.5)",
       "alpha must be an integer"},
      {"where.self", "int32",
       R"("self": {"shape": [2]}, "other": {"shape": [2]}, "condition": {"shape": [2]})",
       "condition must be bool"},
      {"index.Tensor", "float32", R"("self": {"shape": [2]}, "indices": [{"shape": [0]}])",
       "must be int64 or int32"},
  });
}

TEST(Corners, RejectedValues) {
  expect_corner_rejections({
      {"clamp", "float32", R"("self": {"shape": [2]})", "at least one of min and max"},
      {"clamp", "int8", R"("self": {"shape": [2]}, "min": 300)", "does not fit in int8"},
      {"full_like", "float16", R"("self": {"shape": [2]}, "fill_value": 1000000.0)",
       "does not fit in float16"},
      {"hardtanh", "uint8", R"("self": {"shape": [2]})", "min_val = -1 does not fit in uint8"},
      {"gelu", "float32", R"("self": {"shape": [2]}, "approximate": "tan")",
       "did you mean \"tanh\""},
      {"pow.Tensor_Scalar", "int32", R"("self": {"shape": [2]}, "exponent": -1)",
       "negative integer exponent"},
      {"fmod.Tensor", "int32", R"("self": {"shape": [2]}, "other": {"data": [1, 0]})",
       "division by zero"},
      {"fmod.Tensor", "int8",
       R"("self": {"shape": [2]}, "other": {"shape": [], "data": [256], "dtype": "int32"})",
       "division by zero"},
      {"arange.start_step", "float32", R"("start": 1, "end": 0)", "does not lead from 1 to 0"},
      {"embedding", "int32", R"("weight": {"shape": [2, 3]}, "indices": {"data": [-1]})",
       "index -1 is out of range"},
      {"gather", "int32", R"("self": {"shape": [2]}, "dim": 0, "index": {"data": [2]})",
       "index 2 is out of range"},
      {"index.Tensor", "int32", R"("self": {"shape": [2]}, "indices": [{"data": [-3]}])",
       "index -3 is out of range"},
  });
}

TEST(Corners, RejectedShapes) {
  expect_corner_rejections({
      {"mul.Tensor", "float32", R"("self": {"shape": [2, 3]}, "other": {"shape": [2]})",
       "do not broadcast"},
      {"view_copy", "float32", R"("self": {"shape": [2, 3]}, "size": [4, -1])",
       "does not fit the 6 elements"},
      {"view_copy", "float32", R"("self": {"shape": [0]}, "size": [0, -1])", "ambiguous"},
      {"permute", "float32", R"("self": {"shape": [2, 3]}, "dims": [1, -1])", "named twice"},
      {"expand_copy", "float32", R"("self": {"shape": [2]}, "size": [3])", "does not expand"},
      {"select.int", "float32", R"("self": {"shape": [2]}, "dim": 0, "index": 2)", "out of range"},
      {"slice.Tensor", "float32", R"("self": {"shape": [2]}, "step": 0)", "step must be positive"},
      {"cat", "float32", R"("tensors": [{"shape": [2, 3]}, {"shape": [2, 4]}])",
       "differ other than on dim 0"},
      {"split_with_sizes_copy", "float32", R"("self": {"shape": [5]}, "split_sizes": [2, 2])",
       "do not add up to 5"},
      {"constant_pad_nd", "float32", R"("self": {"shape": [3]}, "pad": [-4, 3])", "crop more than"},
      {"slice_scatter", "float32", R"("self": {"shape": [3]}, "src": {"shape": [3]}, "start": 1)",
       "the slice has [2]"},
      {"index.Tensor", "bool", R"("self": {"shape": [3]}, "indices": [{"shape": [2]}])",
       "mask [2] does not match"},
  });
}

TEST(Corners, RejectedHostileSizes) {
  expect_corner_rejections({
      {"repeat", "float32", R"("self": {"shape": [4]}, "repeats": [4611686018427387904])",
       "overflows"},
      {"constant_pad_nd", "float32",
       R"("self": {"shape": [4]}, "pad": [4611686018427387904, 4611686018427387904])", "overflows"},
      {"pixel_shuffle", "float32",
       R"("self": {"shape": [0, 1, 1]}, "upscale_factor": 4611686018427387904)", "overflows"},
      {"expand_copy", "float32",
       R"("self": {"shape": [1]}, "size": [4611686018427387904, 4611686018427387904])",
       "past the limit"},
      {"view_copy", "float32", R"("self": {"shape": [4]}, "size": [4611686018427387905, 4])",
       "past the limit"},
      {"split_with_sizes_copy", "float32",
       R"("self": {"shape": [0]}, "split_sizes": [4611686018427387904, 4611686018427387904])",
       "do not add up"},
      {"arange.start_step", "float32", R"("start": 0, "end": 1e+30)", "past the limit"},
  });
}

}  // namespace
}  // namespace opgauge::reference
