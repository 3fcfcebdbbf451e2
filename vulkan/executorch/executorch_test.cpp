#include "vulkan/executorch/executorch.h"

#include <bit>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cases/poison.h"
#include "vulkan/executorch/claims.h"
#include "vulkan/executorch/exported_data.h"

namespace opgauge::executorch {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A bound graph with its inputs, written by hand.
struct Sample {
  ValueId input(const std::string& name, const Tensor& data, bool constant = false) {
    inputs.push_back(data);
    ++graph.input_count;
    return graph.add({.name = name, .type = data.type(), .constant = constant});
  }

  /// The last node's value is the graph's output.
  ValueId node(const std::string& op, std::vector<Argument> arguments, const TensorType& type) {
    const ValueId output = graph.add({.name = op, .type = type});
    graph.nodes.push_back({op, std::move(arguments), {output}});
    graph.outputs = {output};
    return output;
  }

  std::unique_ptr<Program> build(Layout layout) const {
    static const std::unique_ptr<Delegate> delegate = factory().create({});
    return delegate->build({graph, layout, inputs, {}});
  }

  Tensor run(Program& program) const {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!graph.values[i].constant) program.set_input(i, inputs[i]);
    }
    program.execute();
    return program.read_output(0);
  }

  Graph graph;
  std::vector<Tensor> inputs;
};

Tensor floats(Shape shape, const std::vector<float>& values) {
  return Tensor::of<float>(std::move(shape), values);
}

Sample sum_of(const Tensor& self, const Tensor& other, bool constant_other = false) {
  Sample sample;
  const ValueId a = sample.input("self", self);
  const ValueId b = sample.input("other", other, constant_other);
  sample.node("aten.add.Tensor", {{"self", a}, {"other", b}, {"alpha", int64_t{1}}}, self.type());
  return sample;
}

Sample unary(const std::string& op, const Tensor& self) {
  Sample sample;
  sample.node(op, {{"self", sample.input("self", self)}}, self.type());
  return sample;
}

auto is_refused(const std::string& reason) { return ThrowsMessage<Unsupported>(HasSubstr(reason)); }

TEST(ExecuTorch, AddsAConstantInEveryLayout) {
  const Sample sample = sum_of(floats({2, 3}, {1, 2, 3, 4, 5, 6}), floats({3}, {10, 20, 30}), true);
  for (const Layout layout : kLayouts) {
    EXPECT_EQ(sample.run(*sample.build(layout)), floats({2, 3}, {11, 22, 33, 14, 25, 36}));
  }
}

TEST(ExecuTorch, CastsMixedOperands) {
  const Sample sample = sum_of(floats({2}, {0.5, 1.5}), Tensor::of<int32_t>({2}, {3, -4}));
  EXPECT_EQ(sample.run(*sample.build(Layout::WidthPacked)), floats({2}, {3.5, -2.5}));
}

TEST(ExecuTorch, StoresInt64AsInt32WhereItFits) {
  Sample sample = sum_of(Tensor::of<int64_t>({2}, {1, -2}), Tensor::of<int64_t>({2}, {5, -7}));
  const auto program = sample.build(Layout::Buffer);
  EXPECT_EQ(sample.run(*program), Tensor::of<int64_t>({2}, {6, -9}));
  sample.inputs[0] = Tensor::of<int64_t>({2}, {int64_t{1} << 31, 0});
  EXPECT_THAT([&] { sample.run(*program); }, is_refused("int32"));
}

TEST(ExecuTorch, ChangesLayoutBetweenNodes) {
  Sample sample = unary("aten.neg.default", floats({2, 3}, {1, 2, 3, 4, 5, 6}));
  sample.node("aten.flip.default", {{"self", sample.graph.outputs[0]}, {"dims", IntList{1}}},
              sample.inputs[0].type());
  EXPECT_THAT(plan_layouts(sample.graph, Layout::Buffer, 256),
              ElementsAre(Layout::Buffer, Layout::ChannelsPacked));
  EXPECT_EQ(sample.run(*sample.build(Layout::Buffer)), floats({2, 3}, {-3, -2, -1, -6, -5, -4}));
}

TEST(ExecuTorch, ResizesAndReportsItsOwnShape) {
  const Sample large = unary("aten.neg.default", floats({2, 3}, {1, 2, 3, 4, 5, 6}));
  const Sample small = unary("aten.neg.default", floats({1, 2}, {7, 8}));
  const auto program = large.build(Layout::ChannelsPacked);
  large.run(*program);
  program->resize(small.graph);
  EXPECT_EQ(small.run(*program), floats({1, 2}, {-7, -8}));
}

TEST(ExecuTorch, MovesTheStartOfACacheUpdate) {
  Sample sample;
  const ValueId value = sample.input("value", floats({1, 1, 1, 4}, {1, 2, 3, 4}));
  const ValueId cache = sample.input("cache", floats({1, 2, 1, 4}, std::vector<float>(8, 9)), true);
  sample.node("llama.update_cache.default",
              {{"value", value}, {"cache", cache}, {"start_pos", int64_t{0}}},
              sample.inputs[1].type());
  const auto program = sample.build(Layout::WidthPacked);
  EXPECT_EQ(sample.run(*program), floats({1, 2, 1, 4}, {1, 2, 3, 4, 9, 9, 9, 9}));

  Sample later = sample;
  later.graph.nodes[0].arguments[2].value = int64_t{1};
  program->resize(later.graph);
  EXPECT_EQ(later.run(*program), floats({1, 2, 1, 4}, {9, 9, 9, 9, 1, 2, 3, 4}));
}

TEST(ExecuTorch, RefusesNewDataForAPackedWeight) {
  Sample sample;
  const ValueId input = sample.input("input", floats({1, 2}, {1, 2}));
  const ValueId weight = sample.input("weight", floats({1, 2}, {3, 4}));
  sample.node("aten.linear.default", {{"input", input}, {"weight", weight}, {"bias", None{}}},
              {DType::Float32, {1, 1}});
  const auto program = sample.build(Layout::Buffer);
  EXPECT_EQ(sample.run(*program), floats({1, 1}, {11}));
  sample.inputs[1] = floats({1, 2}, {3, 5});
  EXPECT_THAT([&] { sample.run(*program); }, is_refused("constant weight"));
}

TEST(ExecuTorch, LeavesPoisonWhereNoShaderWrites) {
  // The output is declared too long, and the shader writes one element for each of the inputs'.
  Sample sample;
  const ValueList parts = {sample.input("tensors.0", floats({2}, {1, 2}))};
  sample.node("aten.cat.default", {{"tensors", parts}, {"dim", int64_t{0}}}, {DType::Float32, {3}});
  const Tensor output = sample.run(*sample.build(Layout::Buffer));
  EXPECT_THAT(output.elements<uint32_t>(),
              ElementsAre(std::bit_cast<uint32_t>(1.0F), std::bit_cast<uint32_t>(2.0F),
                          unwritten_poison(DType::Float32)));
}

TEST(ExecuTorchClaims, SayWhyACaseIsRefused) {
  const auto plan = [](const Sample& sample, Layout layout) {
    return [=] { plan_layouts(sample.graph, layout, 256); };
  };
  const Tensor one = floats({1}, {1});
  const Tensor rank5 = one.reshaped({1, 1, 1, 1, 1});
  EXPECT_THAT(plan(unary("aten.erf.default", one), Layout::Buffer), is_refused("has no aten.erf"));
  EXPECT_THAT(plan(unary("aten.neg.default", one.to(DType::Int32)), Layout::Buffer),
              is_refused("for int32"));
  EXPECT_THAT(plan(unary("aten.neg.default", rank5), Layout::Buffer), is_refused("above rank 4"));
  EXPECT_THAT(plan(sum_of(rank5, rank5), Layout::WidthPacked), is_refused("a texture holds"));
  EXPECT_THAT(plan(unary("aten.flip.default", one), Layout::Buffer), is_refused("as buffer"));
}

TEST(ExecuTorchClaims, CountTexelsAlongThePackedDim) {
  EXPECT_TRUE(fits({1024}, Layout::WidthPacked, 256));
  EXPECT_FALSE(fits({1025}, Layout::WidthPacked, 256));
  EXPECT_FALSE(fits({1024}, Layout::ChannelsPacked, 256));
  EXPECT_TRUE(fits({128, 5, 1, 1}, Layout::ChannelsPacked, 256));
  EXPECT_FALSE(fits({129, 5, 1, 1}, Layout::ChannelsPacked, 256));
}

TEST(ExecuTorchExport, SumsFourBitWeightsByGroup) {
  Sample sample;
  const ValueId weights = sample.input("weights", Tensor::of<uint8_t>({1, 2}, {0x9A, 0x07}));
  const ValueId scales = sample.input("weight_scales", floats({2, 1}, {1, 1}));
  sample.node("et_vk.linear_dq8ca_q4gsw.default",
              {{"weights", weights}, {"weight_scales", scales}, {"group_size", int64_t{2}}}, {});
  const auto exported = [&](std::string_view argument) {
    return exported_weight(sample.graph, sample.graph.nodes[0], argument, sample.inputs);
  };
  EXPECT_EQ(exported("weights"), Tensor::of<uint8_t>({1, 4}, {0x9A, 0x07, 0x88, 0x88}));
  EXPECT_EQ(exported("weight_sums"),
            Tensor::of<int32_t>({2, 8}, {3, 0, 0, 0, 0, 0, 0, 0, -9, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(ExecuTorchExport, PutsAConvolutionsChannelsLast) {
  Sample sample;
  const ValueId x = sample.input("x", Tensor(DType::Int8, {1, 2, 1, 3}));
  const ValueId weights = sample.input("weights", Tensor::of<int8_t>({1, 6}, {1, 2, 3, 4, 5, 6}));
  sample.node(
      "et_vk.q8ta_conv2d.default",
      {{"x", x}, {"weights", weights}, {"kernel_size", IntList{1, 3}}, {"groups", int64_t{1}}}, {});
  const auto exported = [&](std::string_view argument) {
    return exported_weight(sample.graph, sample.graph.nodes[0], argument, sample.inputs);
  };
  EXPECT_EQ(exported("weights"), Tensor::of<int8_t>({1, 8}, {1, 4, 2, 5, 3, 6, 0, 0}));
  EXPECT_EQ(exported("weight_sums"), Tensor::of<int32_t>({4}, {21, 0, 0, 0}));
}

}  // namespace
}  // namespace opgauge::executorch
