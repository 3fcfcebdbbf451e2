#include "vulkan/ggml/ggml_delegate.h"

#include <numeric>

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr ValueId kFirst{0};
constexpr ValueId kSecond{1};

Delegate& delegate() {
  static const std::unique_ptr<Delegate> made = ggml_delegate().create({});
  return *made;
}

Tensor counting(const Shape& shape) {
  std::vector<float> values(element_count(shape));
  std::iota(values.begin(), values.end(), 1.0F);
  return Tensor::of(shape, values);
}

std::vector<float> floats_of(const Tensor& tensor) {
  const Tensor wide = tensor.to(DType::Float32);
  return {wide.elements<float>().begin(), wide.elements<float>().end()};
}

/// A bound graph of one node, with its data.
struct OneNode {
  OneNode(const std::string& op, std::vector<Tensor> data, std::vector<Argument> arguments,
          const TensorType& result)
      : inputs(std::move(data)) {
    for (const Tensor& input : inputs) graph.add({.type = input.type()});
    graph.input_count = inputs.size();
    graph.outputs = {graph.add({.type = result})};
    graph.nodes.push_back({op, std::move(arguments), graph.outputs});
  }

  std::unique_ptr<Program> start(Layout layout = Layout::Buffer) const {
    std::unique_ptr<Program> program = delegate().build({graph, layout, inputs, {}});
    for (size_t i = 0; i < inputs.size(); ++i) program->set_input(i, inputs[i]);
    program->execute();
    return program;
  }

  std::vector<float> result() const { return floats_of(start()->read_output(0)); }

  std::vector<Tensor> inputs;
  Graph graph;
};

OneNode difference(const Tensor& self, const Tensor& other, const Shape& shape) {
  return {"aten.sub.Tensor",
          {self, other},
          {{"self", kFirst}, {"other", kSecond}, {"alpha", int64_t{1}}},
          {self.dtype(), shape}};
}

TEST(GgmlDelegate, BroadcastsBothOperands) {
  EXPECT_THAT(difference(counting({2, 1}), counting({3}), {2, 3}).result(),
              ElementsAre(0, -1, -2, 1, 0, -1));
}

TEST(GgmlDelegate, MultipliesMatrices) {
  const OneNode product("aten.mm.default", {counting({2, 3}), counting({3, 2})},
                        {{"self", kFirst}, {"mat2", kSecond}}, {DType::Float32, {2, 2}});
  EXPECT_THAT(product.result(), ElementsAre(22, 28, 49, 64));
}

TEST(GgmlDelegate, NarrowsIndicesAndWidensPositions) {
  const OneNode rows("aten.embedding.default", {counting({3, 2}), Tensor::of<int64_t>({2}, {2, 0})},
                     {{"weight", kFirst}, {"indices", kSecond}}, {DType::Float32, {2, 2}});
  EXPECT_THAT(rows.result(), ElementsAre(5, 6, 1, 2));

  const OneNode largest("aten.argmax.default", {counting({2, 3})},
                        {{"self", kFirst}, {"dim", None()}, {"keepdim", false}},
                        {DType::Int64, {}});
  EXPECT_EQ(largest.start()->read_output(0), Tensor::of<int64_t>({}, {5}));
}

TEST(GgmlDelegate, KeepsItsInputFromAnOperatorThatWorksInPlace) {
  OneNode twice("aten.clamp.default", {counting({3})},
                {{"self", kFirst}, {"min", None()}, {"max", 2.0}}, {DType::Float32, {3}});
  const ValueId copy = twice.graph.add({.type = twice.inputs[0].type()});
  twice.graph.nodes.push_back({"aten.clone.default", {{"self", kFirst}}, {copy}});
  twice.graph.outputs.push_back(copy);
  const std::unique_ptr<Program> program = twice.start();
  EXPECT_THAT(floats_of(program->read_output(0)), ElementsAre(1, 2, 2));
  EXPECT_THAT(floats_of(program->read_output(1)), ElementsAre(1, 2, 3));
}

TEST(GgmlDelegate, KeepsQueuedProgramsApart) {
  const OneNode small = difference(counting({2}), counting({1}), {2});
  const OneNode large = difference(counting({1}), counting({100000}), {100000});
  const std::unique_ptr<Program> first = small.start();
  delegate().flush();
  const std::unique_ptr<Program> second = large.start();
  const std::unique_ptr<Program> third = small.start();
  large.start().reset();
  EXPECT_THAT(floats_of(third->read_output(0)), ElementsAre(0, 1));
  EXPECT_EQ(floats_of(second->read_output(0)).back(), -99999);
  EXPECT_THAT(floats_of(first->read_output(0)), ElementsAre(0, 1));
}

TEST(GgmlDelegate, KeepsConstantsThroughAResize) {
  OneNode large = difference(counting({3, 2}), counting({2}), {3, 2});
  large.graph[kSecond].constant = true;
  const std::unique_ptr<Program> program = delegate().build({large.graph, {}, large.inputs, {}});

  const OneNode small = difference(counting({2, 2}), counting({2}), {2, 2});
  program->resize(small.graph);
  program->set_input(0, small.inputs[0]);
  program->execute();
  EXPECT_EQ(program->read_output(0), Tensor::of<float>({2, 2}, {0, 0, 2, 2}));
}

TEST(GgmlDelegate, SaysWhyItDeclines) {
  const auto declines = [](const char* why) { return ThrowsMessage<Unsupported>(HasSubstr(why)); };
  const Tensor x = counting({2});
  EXPECT_THAT([&] { difference(x, x, {2}).start(Layout::WidthPacked); }, declines("only buffers"));
  EXPECT_THAT([&] { difference(x.to(DType::Int32), x.to(DType::Int32), {2}).start(); },
              declines("integer arithmetic"));
  EXPECT_THAT([&] { difference(counting({0}), counting({1}), {0}).start(); }, declines("empty"));
  const OneNode round("aten.round.default", {x}, {{"self", kFirst}}, x.type());
  EXPECT_THAT([&] { round.start(); }, declines("aten.round.default"));
}

TEST(GgmlDelegate, PermutesAnyRank) {
  EXPECT_TRUE(rc::check([] {
    const auto rank = *rc::gen::resize(100, rc::gen::inRange<size_t>(1, 8));
    const auto shape =
        *rc::gen::container<Shape>(rank, rc::gen::resize(100, rc::gen::inRange<int64_t>(1, 4)));
    const auto keys = *rc::gen::container<std::vector<int>>(rank, rc::gen::arbitrary<int>());
    IntList dims(rank);
    std::iota(dims.begin(), dims.end(), 0);
    std::ranges::sort(dims, {}, [&](int64_t dim) { return keys[dim]; });

    Shape permuted;
    for (const int64_t dim : dims) permuted.push_back(shape[dim]);
    const OneNode node("aten.permute_copy.default", {counting(shape)},
                       {{"self", kFirst}, {"dims", dims}}, {DType::Float32, permuted});
    const Tensor result = node.start()->read_output(0);
    for (int64_t flat = 0; flat < result.count(); ++flat) {
      const Shape to = coordinates_of(flat, result.shape());
      const Shape from = coordinates_of(static_cast<int64_t>(result.number_at(flat)) - 1, shape);
      for (size_t i = 0; i < rank; ++i) RC_ASSERT(to[i] == from[dims[i]]);
    }
  }));
}

}  // namespace
}  // namespace opgauge
