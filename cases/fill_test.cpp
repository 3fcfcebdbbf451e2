#include "cases/fill.h"

#include <cmath>
#include <numeric>
#include <set>

#include <rapidcheck.h>

#include "cases/number_line.h"
#include "cases/portable_math.h"
#include "cases/random.h"
#include "cases/test_support.h"

namespace opgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> filled(const Fill& fill, DType dtype, int64_t count, uint64_t stream = 1) {
  return numbers(generate(fill, {dtype, {count}}, stream));
}

std::set<double> set_of(const std::vector<double>& values) {
  return {values.begin(), values.end()};
}

template <class Test>
double share_of(const std::vector<double>& values, Test test) {
  return static_cast<double>(std::ranges::count_if(values, test)) /
         static_cast<double>(values.size());
}

TEST(Fill, BitsAreTheSameOnEveryArchitecture) {
  const std::vector<std::pair<Fill, uint64_t>> pinned = {
      {{"default"}, 0xa2d7ae6fdbf532ac},
      {{"uniform", {-0.3, 77.7}}, 0x56b984d31bf3c4ed},
      {{"normal", {1, 30}}, 0xa92578b53ba5b139},
      {{"integers", {-1e12, 1e12}}, 0x25cdca82d6dda96a},
      {{"multiples", {0.3, -50, 50}}, 0xc69be12b382f9168},
      {{"magnitude", {0.1, 9}}, 0xfbaddbaf70e4c038},
      {{"wide", {1e-30, 1e30}}, 0x5b9b5e7eaaa41497},
      {{"wide_positive", {1e-3, 1e3}}, 0x3398dc4d9f81e1c6},
      {{"full_range"}, 0x2c83e50dc8f95e9b},
      {{"distinct"}, 0xe38c232cfa381ae8},
      {{"permutation", {2}}, 0xc34f96be6140e74b},
      {{"choice", {0, 0.1, -1e30}}, 0xcb5d68aa7bbea597},
      {{"cycle", {0, 2.5, 1e30}}, 0x48b6b25003a9533f},
      {{"constant", {0.7}}, 0xe9792e4067858a0f},
      {{"around", {0, 0.1, -3}}, 0x28db92fc80259137},
      {{"bit_patterns", {15000}}, 0x4986e3b0b0001162},
      {{"special"}, 0xf554851841db82e5},
      {{"sprinkle", {0.1, 0, 1}}, 0xff0220bebd44a3ce}};
  std::vector<std::string> kinds;
  for (const auto& [fill, expected] : pinned) {
    uint64_t hash = 0;
    for (const DType dtype : kCaseDTypes) {
      if (fill.kind == "bit_patterns" && !is_floating(dtype)) continue;
      const Tensor tensor = generate(fill, {dtype, {3, 1667}}, stream_of("pinned", 0));
      hash = stream_of(
          {reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()}, hash);
    }
    EXPECT_EQ(hash, expected) << fmt::format("{} gives {:#018x}", fill.kind, hash);
    kinds.push_back(fill.kind);
  }
  EXPECT_EQ(kinds, fill_names());
}

TEST(Fill, StaysWithinItsRangeAfterRounding) {
  EXPECT_TRUE(rc::check([](uint64_t stream) {
    const DType dtype = *rc::gen::elementOf(kCaseDTypes);
    const std::string kind =
        *rc::gen::element("uniform", "integers", "magnitude", "wide", "wide_positive");
    const double low =
        std::ldexp(*rc::gen::inRange(-999, 999) + 0.1, *rc::gen::element(-30, -10, -4, 0, 40));
    const double high = low + std::ldexp(1.1, *rc::gen::element(-20, -8, 0, 3, 70));
    const Fill fill{kind, {low, high}};
    RC_PRE(rejection([&] { check_fill(fill, dtype); }) == "(accepted)");
    for (const double value : filled(fill, dtype, 600, stream)) {
      const double size = kind == "magnitude" || kind == "wide" ? std::abs(value) : value;
      RC_ASSERT(size >= low && size < high);
      RC_ASSERT(kind != "integers" || value == std::floor(value));
    }
  }));
}

TEST(Fill, TheDefaultIsSignedWithFullMantissasAndNoSubnormals) {
  const Tensor floats = generate({}, {DType::Float32, {10'000}}, 1);
  EXPECT_NEAR(share_of(numbers(floats), [](double x) { return x < -2; }), 0.25, 0.02);
  EXPECT_NEAR(
      std::ranges::count_if(floats.elements<uint32_t>(), [](uint32_t bits) { return bits % 2; }),
      5000, 200);
  EXPECT_EQ(
      share_of(filled({}, DType::Float16, 500'000), [](double x) { return std::abs(x) < 0x1p-14; }),
      0);
  EXPECT_EQ(set_of(filled({}, DType::Int8, 10'000)).size(), 200);
  EXPECT_EQ(set_of(filled({}, DType::UInt8, 10'000)).size(), 100);
  EXPECT_NEAR(share_of(filled({}, DType::Bool, 10'000), [](double x) { return x == 1; }), 0.5,
              0.02);
}

TEST(Fill, DistributionsHaveTheirShapes) {
  const auto normal = filled({"normal", {10, 2}}, DType::Float32, 20'000);
  EXPECT_NEAR(share_of(normal, [](double x) { return x < 8; }), 0.1587, 0.01);
  EXPECT_NEAR(share_of(normal, [](double x) { return x > 14; }), 0.0228, 0.004);
  const auto wide = filled({"wide", {1e-20, 1e20}}, DType::Float32, 20'000);
  EXPECT_NEAR(share_of(wide, [](double x) { return x < -1e10; }), 0.125, 0.01);
  const auto cut = filled({"wide_positive", {1e-20, 1e20}}, DType::Float16, 20'000);
  EXPECT_NEAR(share_of(cut, [](double x) { return x < 1; }), 14.0 / 30, 0.02);
  EXPECT_THAT(set_of(filled({"integers", {-2, 2}}, DType::Float16, 99)), ElementsAre(-2, -1, 0, 1));
  EXPECT_THAT(set_of(filled({"multiples", {0.5, -1, 2}}, DType::Float32, 99)),
              ElementsAre(-0.5, 0, 0.5));
  EXPECT_THAT(set_of(filled({"choice", {0.6, 1e9}}, DType::Int8, 99)), ElementsAre(1, 127));
  EXPECT_THAT(filled({"cycle", {1, -HUGE_VAL}}, DType::Float16, 3), ElementsAre(1, -HUGE_VAL, 1));
}

TEST(Fill, DistinctValuesAreSignedAndNotZero) {
  for (const auto& [dtype, count] : {std::pair(DType::Float32, 100'000),
                                     {DType::Float16, 61'440},
                                     {DType::Float16, 12'287},
                                     {DType::Float16, 2},
                                     {DType::Int32, 5000},
                                     {DType::Int8, 254},
                                     {DType::UInt8, 255}}) {
    for (const uint64_t stream : {1, 2, 3}) {
      const std::set<double> values = set_of(filled({"distinct"}, dtype, count, stream));
      EXPECT_EQ(values.size(), count) << name_of(dtype);
      EXPECT_EQ(*values.begin() < 0, dtype != DType::UInt8);
      EXPECT_TRUE(std::ranges::all_of(values, [type = dtype](double x) {
        return std::abs(x) >= smallest_normal(type) && std::isfinite(x);
      }));
    }
  }
  EXPECT_NE(set_of(filled({"distinct"}, DType::Float32, 9, 1)),
            set_of(filled({"distinct"}, DType::Float32, 9, 2)));
}

TEST(Fill, APermutationRepeatsNoNumberUntilAllAreUsed) {
  const std::vector<double> values = filled({"permutation", {50}}, DType::Int32, 100);
  EXPECT_EQ(set_of({values.begin(), values.begin() + 50}).size(), 50);
  EXPECT_EQ(set_of({values.begin() + 50, values.end()}), set_of(values));
  EXPECT_EQ(*set_of(values).rbegin(), 49);
  EXPECT_FALSE(std::is_sorted(values.begin(), values.begin() + 50));
}

TEST(Fill, FullRangeReachesEveryNormalExponentAndNoOther) {
  std::set<int> exponents;
  for (const double x : filled({"full_range"}, DType::Float16, 2000))
    exponents.insert(std::ilogb(x));
  EXPECT_EQ(exponents.size(), 30);
  EXPECT_EQ(*exponents.begin(), -14);
  EXPECT_EQ(*exponents.rbegin(), 15);
}

TEST(Fill, AroundGivesTheNeighboursInTheDType) {
  EXPECT_THAT(filled({"around", {1, 0}}, DType::Float16, 6),
              ElementsAre(1 - 0x1p-11, 1, 1 + 0x1p-10, -0x1p-14, 0, 0x1p-14));
  EXPECT_THAT(filled({"around", {-2}}, DType::Float32, 3),
              ElementsAre(-2 - 0x1p-22, -2, -2 + 0x1p-23));
  EXPECT_THAT(filled({"around", {127}}, DType::Int8, 3), ElementsAre(126, 127, 127));
}

TEST(Fill, SpecialAndSprinkledValuesAllAppear) {
  const Tensor halves = generate({"special"}, {DType::Float16, {16}}, 1);
  const std::span<const uint16_t> bits = halves.elements<uint16_t>();
  EXPECT_THAT(
      std::vector(bits.begin(), bits.end()),
      testing::IsSupersetOf({0x7E00, 0x7C00, 0xFC00, 0, 0x8000, 1, 0x83FF, 0x7BFF, 0xFBFF}));
  const Tensor longs = generate({"special"}, {DType::Int64, {8}}, 1);
  EXPECT_EQ(std::ranges::min(longs.elements<int64_t>()), INT64_MIN);
  EXPECT_EQ(std::ranges::max(longs.elements<int64_t>()), INT64_MAX);
  EXPECT_EQ(std::ranges::count(filled({"sprinkle", {0.1, 9}}, DType::Float32, 200), 9), 20);
  EXPECT_EQ(std::ranges::count(filled({"sprinkle", {0.001, 9}}, DType::Float32, 5), 9), 1);
}

TEST(Fill, RejectsParametersThatDoNotSuit) {
  const auto error = [](const Fill& fill, DType dtype = DType::Float32) {
    return rejection([&] { check_fill(fill, dtype); });
  };
  EXPECT_EQ(error({"uniform", {1}}), R"(write this fill as {"uniform": [low, high]})");
  EXPECT_THAT(error({"distinct", {1}}), HasSubstr("takes no parameters"));
  EXPECT_THAT(error({"uniform", {1, 1}}), HasSubstr("must be below high"));
  EXPECT_THAT(error({"uniform", {0, HUGE_VAL}}), HasSubstr("inf is not finite"));
  EXPECT_THAT(error({"uniform", {1e5, 1e6}}, DType::Float16), HasSubstr("float16 has no value"));
  EXPECT_THAT(error({"uniform", {-9, -1}}, DType::UInt8), HasSubstr("uint8 has no value"));
  EXPECT_THAT(error({"integers", {0.1, 0.9}}), HasSubstr("no whole number"));
  EXPECT_THAT(error({"wide", {0, 1}}), HasSubstr("above zero"));
  EXPECT_THAT(error({"choice", {NAN}}, DType::Int32), HasSubstr("int32 has no nan"));
  EXPECT_THAT(error({"permutation", {129}}, DType::Int8), HasSubstr("from 1 to 128"));
  EXPECT_THAT(error({"sprinkle", {2, 0}}), HasSubstr("from 0 to 1"));
}

TEST(PortableMath, AgreesWithTheCLibrary) {
  for (int step = -300; step < 300; ++step) {
    const double x = step * 0.4567;
    EXPECT_NEAR(portable_exp2(x) / std::exp2(x), 1, 1e-9);
    EXPECT_NEAR(portable_log2(std::exp2(x)), x, 1e-9);
    EXPECT_NEAR(portable_normal_quantile(std::erfc(-x / 25 / std::sqrt(2.0)) / 2), x / 25, 4.5e-4);
  }
}

}  // namespace
}  // namespace opgauge::test
