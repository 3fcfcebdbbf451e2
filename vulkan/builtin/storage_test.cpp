#include "vulkan/builtin/storage.h"

#include <vector>

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "cases/poison.h"
#include "vulkan/builtin/parameters.h"
#include "vulkan/builtin/walk.h"

namespace opgauge::builtin {
namespace {

using testing::ElementsAre;

std::vector<uint32_t> packed_words(const Tensor& tensor, const Storage& storage) {
  std::vector<uint32_t> words(storage.total_bytes() / 4);
  pack(tensor, storage, reinterpret_cast<std::byte*>(words.data()));
  return words;
}

TEST(Storage, PacksEachDimIntoLanesAndPoisonsTheRest) {
  const Tensor tensor = Tensor::of<int32_t>({2, 1, 3}, {1, 2, 3, 4, 5, 6});
  const auto words = [&](Layout layout) { return packed_words(tensor, {tensor.type(), layout}); };
  const auto p = static_cast<uint32_t>(padding_poison(DType::Int32));
  EXPECT_THAT(words(Layout::WidthPacked), ElementsAre(1, 2, 3, p, 4, 5, 6, p));
  EXPECT_THAT(words(Layout::ChannelsPacked), ElementsAre(1, 4, p, p, 2, 5, p, p, 3, 6, p, p));
  EXPECT_EQ(words(Layout::HeightPacked).size(), 24);
  EXPECT_EQ(words(Layout::Buffer).front(), p);
  EXPECT_EQ(words(Layout::Buffer).back(), p);
}

TEST(Storage, FoldsLeadingDimsIntoTheDepth) {
  const Storage storage({DType::Int64, {2, 3, 5, 7, 9}}, Layout::ChannelsPacked);
  EXPECT_THAT(storage.quads, ElementsAre(9, 7, 12));
  EXPECT_THAT(storage.image_extent(), ElementsAre(9, 14, 12));
}

TEST(Storage, UnpackUndoesPack) {
  EXPECT_TRUE(rc::check([] {
    const auto rank = *rc::gen::inRange<size_t>(0, 6);
    Tensor tensor(*rc::gen::elementOf(kCaseDTypes),
                  *rc::gen::container<Shape>(rank, rc::gen::inRange<int64_t>(1, 7)));
    for (size_t i = 0; i < tensor.bytes().size(); ++i) tensor.bytes()[i] = std::byte(i * 37 % 251);
    const Storage storage(tensor.type(), *rc::gen::elementOf(kLayouts));
    const std::vector<uint32_t> words = packed_words(tensor, storage);
    Tensor back(tensor.type());
    const int64_t guard = storage.is_texture ? 0 : kGuardBytes;
    unpack(reinterpret_cast<const std::byte*>(words.data()) + guard, storage, back);
    RC_ASSERT(back == tensor);
  }));
}

TEST(Divisor, DividesEveryNumberBelow2To31) {
  EXPECT_TRUE(rc::check([] {
    const Divisor divisor(*rc::gen::inRange<int64_t>(1, INT32_MAX));
    const uint32_t last_multiple = INT32_MAX / divisor.value * divisor.value;
    for (const uint32_t n :
         {*rc::gen::inRange<uint32_t>(0, INT32_MAX), last_multiple, last_multiple - 1}) {
      const auto high = static_cast<uint32_t>((uint64_t{n} * divisor.multiplier) >> 32);
      RC_ASSERT(((high + n) >> divisor.shift) == n / divisor.value);
    }
  }));
}

TEST(Walk, MergesOnlyAxesThatContinueEachOther) {
  const View dense(ValueId{}, {2, 3, 1, 4});
  EXPECT_EQ(Walk(dense.shape, {dense}).merged().axes.size(), 1);
  EXPECT_EQ(Walk(dense.shape, {dense, View(ValueId{}, {4})}).merged().axes.size(), 2);
  EXPECT_EQ(Walk::padded(dense, {3, 3, 1, 4}, {1, 0, 0, 0}).merged().axes.at(0).begin, 12);
  EXPECT_EQ(Walk::padded(dense, {2, 3, 1, 5}, {0, 0, 0, 1}).merged().axes.size(), 2);
}

}  // namespace
}  // namespace opgauge::builtin
