// The bounds of sums, and of what is built from them, must admit sound kernels and no others.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "cases/half.h"
#include "reference/test_call.h"

namespace opgauge::reference {
namespace {

/// The worst error of `actual` over its bound.
double share_of_bound(const Tensor& actual, const Estimate& estimate) {
  double worst = 0;
  for (int64_t i = 0; i < actual.count(); ++i) {
    const double error = std::abs(actual.number_at(i) - estimate.value.number_at(i));
    const double bound = estimate.bound.number_at(i);
    if (error == 0 || bound == kAnyValue) continue;
    worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error / bound);
  }
  return worst;
}

using RowKernel = std::function<std::vector<float>(std::span<const float>)>;

/// Runs `kernel` on each row of the call's first input, and holds it against float64.
double share_of_bound(const TestCall& call, const RowKernel& kernel) {
  const Tensor& input = call.input(0);
  const int64_t length = input.shape().back();
  std::vector<float> results;
  for (int64_t first = 0; first < input.count(); first += length) {
    std::ranges::copy(kernel(input.elements<float>().subspan(first, length)),
                      std::back_inserter(results));
  }
  return share_of_bound(Tensor::of<float>({std::ssize(results)}, results),
                        call.estimate(Scalar::Double));
}

float sum_in_order(std::span<const float> row) {
  return std::accumulate(row.begin(), row.end(), 0.0F);
}

std::vector<float> welford_variance(std::span<const float> row) {
  float count = 0;
  float mean = 0;
  float squares = 0;
  for (const float x : row) {
    const float step = x - mean;
    mean += step / ++count;
    squares += step * (x - mean);
  }
  return {squares / count};
}

std::vector<float> one_pass_variance(std::span<const float> row) {
  const auto count = static_cast<float>(row.size());
  const float mean = sum_in_order(row) / count;
  return {std::inner_product(row.begin(), row.end(), row.begin(), 0.0F) / count - mean * mean};
}

std::vector<float> shares_of_total(std::span<const float> row, float peak, float total) {
  std::vector<float> shares(row.size());
  std::ranges::transform(row, shares.begin(), [&](float x) { return std::exp(x - peak) / total; });
  return shares;
}

std::vector<float> online_softmax(std::span<const float> row) {
  float peak = row[0];
  float total = 0;
  for (const float x : row) {
    const float next = std::max(peak, x);
    total = total * std::exp(peak - next) + std::exp(x - next);
    peak = next;
  }
  return shares_of_total(row, peak, total);
}

std::vector<float> softmax_without_peak(std::span<const float> row) {
  float total = 0;
  for (const float x : row) total += std::exp(x);
  return shares_of_total(row, 0, total);
}

TestCall along_rows(std::string_view op, int length, std::string_view fill, std::string_view rest,
                    uint64_t seed = 0) {
  return {op, fmt::format(R"("self": {{"shape": [32, {}], "fill": {}}}, {})", length, fill, rest),
          "float32", seed};
}

constexpr std::string_view kBiased = R"("dim": [1], "unbiased": false)";
constexpr std::string_view kSoftmaxDim = R"("dim": 1, "half_to_float": false)";

std::string any_offset_fill() {
  return fmt::format(R"({{"normal": [{}, {}]}})", *rc::gen::element(0, 3, -1000, 100000),
                     *rc::gen::element(0.001, 1.0, 50.0));
}

TEST(SumBounds, AdmitStableAlgorithms) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    const int length = *rc::gen::inRange(1, 200);
    const std::string fill = any_offset_fill();
    RC_ASSERT(
        share_of_bound(along_rows("var.dim", length, fill, kBiased, seed), welford_variance) <= 1);
    RC_ASSERT(share_of_bound(along_rows("_softmax", length, fill, kSoftmaxDim, seed),
                             online_softmax) <= 1);
    const auto in_order = [](std::span<const float> row) { return std::vector{sum_in_order(row)}; };
    RC_ASSERT(share_of_bound(along_rows("sum.dim_IntList", length, fill, R"("dim": [1])", seed),
                             in_order) <= 1);
  }));
}

TEST(SumBounds, RefuseUnstableAlgorithms) {
  EXPECT_GT(share_of_bound(along_rows("var.dim", 10, R"({"normal": [1000, 1]})", kBiased),
                           one_pass_variance),
            10);
  EXPECT_GT(share_of_bound(along_rows("_softmax", 7, R"({"uniform": [90, 100]})", kSoftmaxDim),
                           softmax_without_peak),
            10);
}

TEST(SumBounds, RefuseAFloat16AccumulatorUnlessItIsDeclared) {
  const TestCall call =
      along_rows("sum.dim_IntList", 20, R"({"uniform": [0, 1]})", R"("dim": [1])");
  std::vector<float> sums(32);
  for (int64_t i = 0; i < call.input(0).count(); ++i) {
    sums[i / 20] = to_float(to_half(sums[i / 20] + call.input(0).elements<float>()[i]));
  }
  const Tensor actual = Tensor::of<float>({32}, sums);
  EXPECT_GT(share_of_bound(actual, call.estimate()), 100);
  EXPECT_LE(share_of_bound(actual, call.estimate(Scalar::Float, kFloat16Arithmetic)), 1);
}

TEST(SumBounds, RefuseAnEpsOutsideTheRoot) {
  const TestCall call("rms_norm",
                      R"("input": {"shape": [8, 1], "fill": {"magnitude": [0.1, 1]}},
         "normalized_shape": [1], "eps": 1e-5)");
  const auto misplaced = [](std::span<const float> row) {
    return std::vector{row[0] / (std::abs(row[0]) + 1e-5F)};
  };
  EXPECT_GT(share_of_bound(call, misplaced), 10);
}

/// `@` stands for a size, and `$` for a fill.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kRandomCalls = {{
    {"addmm", R"("self": {"shape": [3]}, "mat1": {"shape": [4, @], $}, "mat2": {"shape": [@, 3]},
                 "alpha": 0.3, "beta": -7.1)"},
    {"convolution", R"("input": {"shape": [1, 2, 4, @], $}, "weight": {"shape": [2, 2, 3, 3]},
                       "bias": null, "stride": [2], "padding": [1], "dilation": [1],
                       "transposed": true, "output_padding": [0], "groups": 2)"},
    {"cumsum", R"("self": {"shape": [@, 2], $}, "dim": 0)"},
    {"_log_softmax", R"("self": {"shape": [@, 3], $}, "dim": 0, "half_to_float": false)"},
    {"native_layer_norm", R"("input": {"shape": [3, @], $}, "normalized_shape": [@],
                             "weight": {"shape": [@]}, "bias": {"shape": [@]}, "eps": 1e-5)"},
    {"scaled_dot_product_attention", R"("query": {"shape": [3, 4]}, "key": {"shape": [@, 4], $},
                                        "value": {"shape": [@, 2]})"},
    {"upsample_bilinear2d.vec", R"("input": {"shape": [1, 1, 7, @], $}, "output_size": [@, 11],
                                   "align_corners": false, "scale_factors": null)"},
    {"grid_sampler_2d", R"("input": {"shape": [1, 1, 3, @], $}, "grid": {"shape": [1, 4, 4, 2]},
                           "interpolation_mode": 2, "padding_mode": 2, "align_corners": false)"},
    {"quantized_decomposed::quantize_per_tensor",
     R"("input": {"shape": [@], $}, "scale": 0.013, "zero_point": 3, "quant_min": -8000000,
        "quant_max": 8000000, "dtype": "int32")"},
}};

TEST(SumBounds, HoldFloatAgainstDouble) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    const std::string size = std::to_string(*rc::gen::inRange(1, 40));
    const std::string fill = R"("fill": )" + any_offset_fill();
    for (const auto& [op, pattern] : kRandomCalls) {
      std::string arguments;
      for (const char letter : pattern) {
        arguments += letter == '@' ? size : letter == '$' ? fill : std::string(1, letter);
      }
      RC_LOG() << op << '\n';
      const TestCall call(op, arguments, "float32", seed);
      RC_ASSERT(share_of_bound(call.estimate().value, call.estimate(Scalar::Double)) <= 1);
    }
  }));
}

std::vector<float> bounds_of(std::string_view op, std::string_view arguments) {
  const Tensor bound = TestCall(op, arguments).estimate().bound;
  return {bound.elements<float>().begin(), bound.elements<float>().end()};
}

TEST(SumBounds, AreZeroWhereEveryOrderIsExact) {
  const auto bounds =
      bounds_of("sum.dim_IntList", R"("self": {"data": [[3, -5], [16777216, 1]]}, "dim": [1])");
  EXPECT_EQ(bounds[0], 0);
  EXPECT_GT(bounds[1], 0);
  EXPECT_EQ(bounds_of("mm", R"("self": {"data": [[3, -0.5]]}, "mat2": {"data": [[7], [9]]})"),
            std::vector{0.0F});
}

TEST(SumBounds, AreOpenWhereSomeOrderOverflows) {
  EXPECT_EQ(bounds_of("cumsum", R"("self": {"data": [3e38, -3e38, 3e38]}, "dim": 0)")[2],
            kAnyValue);
}

TEST(SumBounds, AverageOutOnlyOverVariedTerms) {
  const auto spread = [](std::string_view fill) {
    return along_rows("sum.dim_IntList", 400, fill, R"("dim": [1])").estimate().spread;
  };
  EXPECT_LT(spread(R"({"uniform": [0, 1]})"), 0.1);
  EXPECT_EQ(spread(R"({"choice": [0.1, 0.3]})"), 1);
}

TEST(SumBounds, AdmitANeighbourOnlyInDoubt) {
  const auto quantized = [](double scale) {
    return bounds_of("quantized_decomposed::quantize_per_tensor",
                     fmt::format(R"("input": {{"data": [{}, {}]}}, "scale": {}, "zero_point": 0,
                                    "quant_min": -128, "quant_max": 127, "dtype": "int8")",
                                 2.5 * scale, 2.4 * scale, scale));
  };
  EXPECT_EQ(quantized(0.1), (std::vector{1.0F, 0.0F}));
  EXPECT_EQ(quantized(0.5), (std::vector{0.0F, 0.0F}));
  EXPECT_EQ(bounds_of("upsample_nearest2d.vec", R"("input": {"data": [[[[1, 8]]]]},
                      "output_size": [1, 6], "scale_factors": null)"),
            (std::vector<float>{0, 0, 0, 7, 0, 0}));
}

TEST(SumBounds, AdmitExactlyTheQuantizationOfAnInput) {
  const auto bounds = bounds_of("et_vk::linear_q8ta_q8csw",
                                R"("x": {"data": [[1.5], [1.625], [100]]}, "input_scale": 0.5,
                                   "input_zero_point": 0, "weight_scales": {"data": [2]},
                                   "weights": {"data": [[-3]], "dtype": "int8"},
                                   "weight_sums": {"data": [-3], "dtype": "int32"})");
  EXPECT_EQ(bounds, (std::vector<float>{0, 0.125 * 6, 36.5 * 6}));
}

}  // namespace
}  // namespace opgauge::reference
