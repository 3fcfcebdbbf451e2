#include "reference/op.h"

#include <gmock/gmock.h>

#include "cases/error.h"

namespace opgauge::reference {
namespace {

TEST(OpTable, HoldsEachNameOnceAndInOrder) {
  const Ops& ops = all_ops();
  for (size_t i = 1; i < ops.size(); ++i) {
    EXPECT_LT(ops[i - 1].signature.name, ops[i].signature.name);
  }
  for (const Op& op : ops) EXPECT_EQ(&find_op(op.signature.name), &op);
}

TEST(OpTable, TakesPyTorchsSpellings) {
  for (const char* name : {"aten::relu", "torch.ops.aten.relu.default", "aten.relu"}) {
    EXPECT_EQ(find_op(name).signature.name, "aten.relu.default");
  }
}

TEST(OpTable, SuggestsTheNearestName) {
  EXPECT_THAT([] { find_op("aten.add.tensor"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr(R"("aten.add.Tensor")")));
  EXPECT_THAT(
      [] { find_op("aten.conv2d"); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr(R"("aten.convolution.default")")));
}

}  // namespace
}  // namespace opgauge::reference
