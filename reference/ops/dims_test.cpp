#include "reference/ops/dims.h"

#include <numeric>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace opgauge::reference {
namespace {

Shape small_random_shape() {
  return *rc::gen::container<Shape>(*rc::gen::inRange<size_t>(0, 5),
                                    rc::gen::resize(100, rc::gen::inRange<int64_t>(1, 4)));
}

/// Each element is its own position.
Tensor numbered_tensor(const Shape& shape) {
  Tensor tensor(DType::Int32, shape);
  std::iota(tensor.elements<int32_t>().begin(), tensor.elements<int32_t>().end(), 0);
  return tensor;
}

TEST(Dims, StridedReadsFollowTheirDefinition) {
  EXPECT_TRUE(rc::check([] {
    const Shape shape = small_random_shape();
    // Many dense strides, since those are the ones whose loops merge.
    Shape strides = strides_of(shape);
    for (int64_t& stride : strides) stride = *rc::gen::elementOf(Shape{stride, stride, 0, -1, 5});
    const Tensor read = read_strided(numbered_tensor({200}), shape, strides, 20);
    for (int64_t i = 0; i < read.count(); ++i) {
      const Shape at = coordinates_of(i, shape);
      RC_ASSERT(read.number_at(i) ==
                std::inner_product(at.begin(), at.end(), strides.begin(), 20.0));
    }
  }));
}

TEST(Dims, AStridedWriteUndoesARead) {
  EXPECT_TRUE(rc::check([] {
    const Tensor source = numbered_tensor(small_random_shape());
    Shape shape = source.shape();
    Shape strides = strides_of(shape);
    std::ranges::reverse(shape);
    std::ranges::reverse(strides);
    Tensor restored(source.type());
    write_strided(read_strided(source, shape, strides), restored, strides, 0);
    RC_ASSERT(restored == source);
  }));
}

}  // namespace
}  // namespace opgauge::reference
