#include "harness/verdict/comparison.h"

#include <bit>
#include <cmath>
#include <limits>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "cases/fill.h"
#include "cases/half.h"
#include "cases/poison.h"

namespace opgauge {
namespace {

constexpr float kInf = std::numeric_limits<float>::infinity();
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

float ratio_of(float actual, float estimate, float bound = 0, DType dtype = DType::Float32,
               const Tolerance& tolerance = {}) {
  const Tensor stored = Tensor::of<float>({}, {actual}).to(dtype);
  const reference::Estimate expected{Tensor::of<float>({}, {estimate}),
                                     Tensor::of<float>({}, {bound})};
  return Comparison(stored, expected, tolerance).summarize().worst_ratio();
}

TEST(Comparison, DividesTheErrorByTheScaledBound) {
  EXPECT_EQ(ratio_of(1.25F, 1, 0.5F), 0.5F);
  EXPECT_EQ(ratio_of(1.25F, 1, 0.5F, DType::Float32, {.scale = 0.25F}), 2);
  EXPECT_EQ(ratio_of(1 + 0x1p-23F, 1, 0.5F, DType::Float32, {.scale = 1e-12F}), 1);
  EXPECT_EQ(ratio_of(1 + 0x1p-23F, 1, 0, DType::Float32, {.scale = 1e6F}), kInf);
  EXPECT_EQ(ratio_of(-0.0F, 0.0F), 0);
}

TEST(Comparison, NeverTurnsVacuousOnValuesThatAreNotFinite) {
  EXPECT_EQ(ratio_of(-kNaN, kNaN), 0);
  EXPECT_EQ(ratio_of(kInf, kInf, kNaN), 0);
  const auto poison = std::bit_cast<float>(uint32_t{unwritten_poison(DType::Float32)});
  EXPECT_EQ(ratio_of(poison, kNaN), kInf);
  EXPECT_EQ(ratio_of(poison, poison), 0) << "an input had these bits";
  EXPECT_EQ(ratio_of(kNaN, 1, 1e30F), kInf);
  EXPECT_EQ(ratio_of(1, kNaN, 1e30F), kInf);
  EXPECT_EQ(ratio_of(-kInf, kInf, kInf), kInf);
  EXPECT_EQ(ratio_of(3e38F, kInf, kInf), kInf);
  EXPECT_EQ(ratio_of(2, 1, kInf), kInf);
  EXPECT_EQ(ratio_of(2, 1, kNaN), kInf);
  EXPECT_EQ(ratio_of(kNaN, 1, reference::kAnyValue), 0);
}

TEST(Comparison, TakesEitherFloat16NeighbourAndNoOther) {
  EXPECT_TRUE(rc::check([] {
    const auto bits = *rc::gen::inRange<uint16_t>(2, 0x7BFD);
    const float sign = *rc::gen::element(-1.0F, 1.0F);
    const auto value = [&](int offset) {
      return sign * to_float({static_cast<uint16_t>(bits + offset)});
    };
    const float between =
        value(0) + (value(1) - value(0)) * static_cast<float>(*rc::gen::inRange(1, 64)) / 64;
    for (int offset = -2; offset <= 3; ++offset) {
      RC_ASSERT((ratio_of(value(offset), between, 0, DType::Float16) <= 1) ==
                (offset == 0 || offset == 1));
      RC_ASSERT((ratio_of(value(offset), value(0), 0, DType::Float16) <= 1) == (offset == 0));
    }
  }));
}

TEST(Comparison, WantsFloat16OverflowToBeInfiniteUnlessDeclared) {
  EXPECT_LE(ratio_of(kInf, 70000, 0, DType::Float16), 1);
  EXPECT_GT(ratio_of(kInf, 65504, 0, DType::Float16), 1);
  EXPECT_GT(ratio_of(65504, 70000, 0, DType::Float16), 1);
  EXPECT_LE(ratio_of(65504, 70000, 0, DType::Float16, {.saturates_float16 = true}), 1);
  EXPECT_GT(ratio_of(65504, 70000, 0, DType::Float32, {.saturates_float16 = true}), 1);
}

TEST(Comparison, AllowsFlushingOnlyWhereDeclared) {
  const Tolerance flushing{.flushes_float32_subnormals = true};
  EXPECT_GT(ratio_of(0, 1e-39F), 1);
  EXPECT_LE(ratio_of(0, 1e-39F, 0, DType::Float32, flushing), 1);
  EXPECT_GT(ratio_of(0, 2e-38F, 0, DType::Float32, flushing), 1);
  EXPECT_GT(ratio_of(0, 1e-5F, 0, DType::Float16, flushing), 1);
}

TEST(Comparison, HoldsAllBitsOfAnInt64) {
  const Tensor actual = Tensor::of<int64_t>({1}, {(int64_t{1} << 60) + 1});
  const reference::Estimate estimate{Tensor::of<int64_t>({1}, {int64_t{1} << 60})};
  EXPECT_EQ(Comparison(actual, estimate, {}).summarize().ratio, kInf);
  EXPECT_EQ(Comparison(actual, estimate, {}).summarize().max_ulp, 1);
}

TEST(Comparison, ChecksTheSpreadAndTheMeanOfManyErrors) {
  const TensorType type{DType::Float32, {1000}};
  const reference::Estimate estimate{generate({"constant", {10}}, type, 0),
                                     generate({"constant", {1}}, type, 0), 0.1F};
  const auto summary_of = [&](const Fill& fill) {
    return Comparison(generate(fill, type, 1), estimate, {}).summarize();
  };
  EXPECT_LE(summary_of({"uniform", {9.9, 10.1}}).worst_ratio(), 1);
  EXPECT_GT(summary_of({"uniform", {9.5, 10.5}}).spread_ratio, 1);
  EXPECT_GT(summary_of({"uniform", {9.9, 9.96}}).bias_ratio, 1);
  EXPECT_LE(summary_of({"constant", {10.5}}).worst_ratio(), 1) << "one error, many times over";
}

TEST(Comparison, TheQuickSummaryAgreesWithEachElement) {
  EXPECT_TRUE(rc::check([](uint64_t stream) {
    const DType dtype = *rc::gen::element(DType::Float32, DType::Float16);
    const Shape shape = {*rc::gen::inRange<int64_t>(1, 1200)};
    const Fill fill{*rc::gen::element<std::string>("", "special", "full_range")};
    const reference::Estimate estimate{generate(fill, {DType::Float32, shape}, stream),
                                       generate({"uniform", {0, 9}}, {DType::Float32, shape}, 1)};
    const Tensor actual =
        generate(fill, {DType::Float32, shape}, stream + *rc::gen::inRange(0, 2)).to(dtype);
    const Tolerance tolerance;
    const Comparison comparison(actual, estimate, tolerance);
    ErrorSummary slow;
    for (int64_t i = 0; i < actual.count(); ++i) slow.include(comparison.at(i), i);
    RC_ASSERT(comparison.summarize().ratio == slow.ratio);
    RC_ASSERT(comparison.summarize().worst_element == slow.worst_element);
  }));
}

}  // namespace
}  // namespace opgauge
