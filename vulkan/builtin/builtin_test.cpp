// The delegate's contract, on the machine's own device. What each op computes is the business of
// the suites in cases/suites.
#include "vulkan/builtin/builtin.h"

#include <numeric>
#include <utility>

#include <gmock/gmock.h>

#include "cases/error.h"
#include "cases/half.h"
#include "cases/poison.h"

namespace opgauge {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Graph graph_on(const TensorType& input) {
  Graph graph;
  graph.add({"self", input});
  graph.input_count = 1;
  return graph;
}

/// Appends an op on the last value, and makes its result the graph's output.
Graph then(Graph graph, const std::string& op, const TensorType& result) {
  const auto self = static_cast<ValueId>(graph.values.size() - 1);
  graph.outputs = {graph.add({"result", result})};
  graph.nodes.push_back({op, {{"self", self}}, graph.outputs});
  return graph;
}

Graph negation(const TensorType& type) { return then(graph_on(type), "aten.neg.default", type); }

Tensor counting(const Shape& shape, int32_t first = 0) {
  Tensor tensor(DType::Int32, shape);
  std::iota(tensor.elements<int32_t>().begin(), tensor.elements<int32_t>().end(), first);
  return tensor;
}

template <class T>
std::vector<T> values_of(const Tensor& tensor) {
  return {tensor.elements<T>().begin(), tensor.elements<T>().end()};
}

Tensor run_once(Program& program, const Tensor& input) {
  program.set_input(0, input);
  program.execute();
  return program.read_output(0);
}

class Builtin : public testing::Test {
 protected:
  std::unique_ptr<Program> build(const Graph& graph, const Tensor& input, Layout layout) {
    return delegate_->build({graph, layout, {&input, 1}});
  }

  Tensor run(const Graph& graph, const Tensor& input, Layout layout = Layout::Buffer) {
    return run_once(*build(graph, input, layout), input);
  }

  Tensor cast(const Tensor& input, DType dtype) {
    return run(then(graph_on(input.type()), "aten._to_copy.default", {dtype, input.shape()}),
               input);
  }

  void plant_faulty_kernel() {
    const std::vector<uint32_t> spirv = {
#include "faulty_test.spv.inc"
    };
    delegate_ = builtin_delegate({{"pointwise_integer", spirv}}).create({});
  }

  DelegateCounters counters() const { return delegate_->counters().value_or(DelegateCounters{}); }

  std::unique_ptr<Delegate> delegate_ = builtin_delegate().create({});
};

TEST_F(Builtin, ViewsFromAnyLayoutToAnyLayout) {
  for (const DType dtype : {DType::Int8, DType::Float16, DType::Int64}) {
    const Tensor input = counting({2, 3, 5, 7}, -100).to(dtype);
    Graph graph = then(graph_on(input.type()), "aten.view_copy.default", {dtype, {7, 6, 5}});
    for (const Layout from : kLayouts) {
      for (const Layout to : kLayouts) {
        graph.values[0].layout = from;
        EXPECT_EQ(run(graph, input, to), input.reshaped({7, 6, 5}));
      }
    }
  }
}

TEST_F(Builtin, ConvertsEveryHalfAndEveryTieBetweenTwo) {
  std::vector<float> values;
  for (uint16_t bits = 0; bits < 0x7C00; ++bits) {
    const float value = to_float({bits});
    const float next = bits == 0x7BFF ? 65536.0F : to_float({static_cast<uint16_t>(bits + 1)});
    values.insert(values.end(), {value, -value, (value + next) / 2, (value + 3 * next) / 4});
  }
  const Tensor floats = Tensor::of<float>({std::ssize(values)}, values);
  const Tensor halves = floats.to(DType::Float16);
  EXPECT_EQ(cast(floats, DType::Float16), halves);
  EXPECT_EQ(cast(halves, DType::Float32), halves.to(DType::Float32));
}

TEST_F(Builtin, ConvertsBetweenFloatsAndAllOfInt64) {
  const int64_t tie = (int64_t{1} << 40) + (1 << 16);
  const Tensor longs =
      Tensor::of<int64_t>({8}, {0, -1, 16'777'217, tie, tie + 1, -tie - 1, INT64_MIN, 1LL << 62});
  const Tensor floats = longs.to(DType::Float32);
  EXPECT_EQ(cast(longs, DType::Float32), floats);
  EXPECT_THAT(values_of<int64_t>(cast(floats, DType::Int64)),
              ElementsAre(0, -1, 16'777'216, tie - 65'536, tie + 65'536, -tie - 65'536, INT64_MIN,
                          1LL << 62));
}

TEST_F(Builtin, DispatchesMoreThan65535Groups) {
  Tensor input(DType::UInt8, {65'537 * 256 + 3});
  std::ranges::fill(input.elements<uint8_t>(), 1);
  const Tensor output = run(negation(input.type()), input);
  EXPECT_EQ(std::ranges::count(output.elements<uint8_t>(), 255), input.count());
}

TEST_F(Builtin, TenThousandExecutionsNeedOneFence) {
  const Tensor first = counting({1});
  const Graph graph = negation(first.type());
  const auto program = build(graph, first, Layout::Buffer);
  for (int32_t i = 0; i < 10'000; ++i) {
    ASSERT_THAT(values_of<int32_t>(run_once(*program, counting({1}, i))), ElementsAre(-i));
  }
  EXPECT_EQ(counters().submits, 10'000);
  EXPECT_EQ(counters().fences_created, 1);
}

TEST_F(Builtin, MakesNoMoreFencesThanAreInFlight) {
  const Tensor input = counting({1}, 7);
  const Graph graph = negation(input.type());
  const auto program = build(graph, input, Layout::Buffer);
  program->set_input(0, input);
  for (int round = 0; round < 100; ++round) {
    for (int in_flight = 0; in_flight < 3; ++in_flight) {
      program->execute();
      delegate_->flush();
    }
    ASSERT_THAT(values_of<int32_t>(program->read_output(0)), ElementsAre(-7));
  }
  EXPECT_EQ(counters().fences_created, 3);
}

TEST_F(Builtin, SubmitsQueuedProgramsTogetherEvenIfSomeAreGone) {
  const Graph graph = negation({DType::Int32, {1}});
  std::vector<std::unique_ptr<Program>> programs;
  for (int32_t i = 0; i < 40; ++i) {
    programs.push_back(build(graph, counting({1}, i), kLayouts[i % 4]));
    programs.back()->set_input(0, counting({1}, i));
    programs.back()->execute();
    if (i % 3 == 0) programs.back().reset();
  }
  for (int32_t i = 1; i < 40; i += 3) {
    EXPECT_THAT(values_of<int32_t>(programs[i]->read_output(0)), ElementsAre(-i));
  }
  EXPECT_EQ(counters().submits, 1);
}

TEST_F(Builtin, TheLaterOfTwoQueuedExecutionsGivesTheOutput) {
  const Tensor first = counting({2, 3});
  const Tensor second = counting({2, 3}, 50);
  const Graph graph = then(negation(first.type()), "aten.neg.default", first.type());
  for (const Layout layout : kLayouts) {
    const auto program = build(graph, first, layout);
    program->set_input(0, first);
    program->execute();
    EXPECT_EQ(run_once(*program, second), second);
  }
  EXPECT_EQ(counters().submits, 2 * kLayouts.size());
}

TEST_F(Builtin, RunsAChainThatOutgrowsADescriptorPool) {
  const Tensor input = counting({3, 5});
  Graph graph = graph_on(input.type());
  for (int i = 0; i < 1000; ++i) graph = then(std::move(graph), "aten.neg.default", input.type());
  for (const Layout layout : {Layout::Buffer, Layout::HeightPacked}) {
    EXPECT_EQ(run(graph, input, layout), input);
  }
}

TEST_F(Builtin, ResizesDownAndBackUp) {
  const Tensor large = counting({2, 3}, 1);
  const Tensor small = counting({1, 2}, 8);
  const Graph built = negation(large.type());
  const Graph resized = negation(small.type());
  const auto program = build(built, large, Layout::ChannelsPacked);
  program->resize(resized);
  EXPECT_EQ(run_once(*program, small), Tensor::of<int32_t>({1, 2}, {-8, -9}));
  program->resize(built);
  EXPECT_EQ(run_once(*program, large), Tensor::of<int32_t>({2, 3}, {-1, -2, -3, -4, -5, -6}));
}

TEST_F(Builtin, AnUnwrittenElementHoldsPoison) {
  plant_faulty_kernel();
  const Tensor input = counting({5});
  EXPECT_THAT(values_of<uint32_t>(run(negation(input.type()), input, Layout::WidthPacked)),
              Each(unwritten_poison(DType::Int32)));
}

TEST_F(Builtin, AStrayWriteFailsTheCase) {
  plant_faulty_kernel();
  const Tensor input = counting({5});
  EXPECT_THAT([&] { run(negation(input.type()), input); },
              ThrowsMessage<std::runtime_error>(HasSubstr("guard before the buffer of result")));
}

TEST_F(Builtin, NamesTheLimitThatATensorIsPast) {
  const Tensor input = counting({1 << 18});
  Graph graph = negation(input.type());
  EXPECT_THAT([&] { run(graph, input, Layout::ChannelsPacked); },
              ThrowsMessage<Unsupported>(HasSubstr("maxImageDimension3D")));

  graph.values[0].constant = true;
  graph.values[1].layout = Layout::Buffer;
  EXPECT_EQ(run(graph, input, Layout::ChannelsPacked).number_at(9), -9);
}

TEST(BuiltinKernels, AreKnownByName) {
  const Graph graph = negation({DType::Float16, {2}});
  EXPECT_THAT(builtin_kernels_of(graph), ElementsAre(KernelUse{"pointwise_arithmetic", "neg"}));
  EXPECT_THROW(builtin_kernels_of(then(graph, "aten.fft.default", {})), Unsupported);
  EXPECT_THAT(
      [] {
        builtin_delegate({{"sofmax", {}}});
      },
      ThrowsMessage<InputError>(HasSubstr("softmax")));
}

}  // namespace
}  // namespace opgauge
