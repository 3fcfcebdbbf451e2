// Faults are planted in the built-in delegate's results, and `explain` must name them.
#include "harness/explain/explain.h"

#include <bit>
#include <cmath>
#include <csignal>
#include <random>

#include "cases/half.h"
#include "cases/poison.h"
#include "harness/explain/evidence.h"
#include "harness/runner/isolated_delegate.h"
#include "harness/test_cases.h"

namespace opgauge {
namespace {

using test::changing_elements;
using test::op_case;

Explanation explained(const Case& bound, const DelegateFactory& factory) {
  const RunConfig config = test::config_with(factory);
  IsolatedDelegate delegate(config);
  return explain(bound, {config, delegate, read_tolerance_rules(config.tolerances)});
}

MATCHER_P(Names, finding, "") {
  *result_listener << '\n' << describe(arg);
  return arg.names(finding);
}

MATCHER_P(NamesOnly, cause, "") {
  *result_listener << '\n' << describe(arg);
  return arg.names(cause) &&
         std::ranges::count(arg.causes, cause, &Finding<Cause>::kind) == std::ssize(arg.causes);
}

Case exp_case(Layout layout = Layout::Buffer) {
  return op_case("aten.exp.default", R"("self": {"shape": [3, 6, 9, 14]})", layout);
}

/// An error that follows no rule.
float garbled(float x) { return x + 1 + static_cast<float>(std::bit_cast<uint32_t>(x) % 97); }

Explanation with_errors_at(Layout layout, const std::function<bool(const Shape&)>& is_wrong) {
  return explained(exp_case(layout), changing_elements([=](float x, const Shape& index) {
                     return is_wrong(index) ? garbled(x) : x;
                   }));
}

Explanation with_results(const std::function<float(float)>& change,
                         const Case& bound = exp_case()) {
  return explained(bound, changing_elements([=](float x, const Shape&) { return change(x); }));
}

TEST(Explain, NamesThePlace) {
  const auto at = with_errors_at;
  using Index = const Shape&;
  EXPECT_THAT(at(Layout::WidthPacked, [](Index i) { return i[3] >= 12; }), Names(Place::TailTexel));
  EXPECT_THAT(at(Layout::ChannelsPacked, [](Index i) { return i[1] == 5; }),
              Names(Place::TailTexel));
  EXPECT_THAT(at(Layout::HeightPacked, [](Index i) { return i[2] % 4 == 3; }), Names(Place::Lane));
  EXPECT_THAT(at(Layout::Buffer, [](Index i) { return i[0] > 0; }), Names(Place::BatchOrChannel));
  EXPECT_THAT(at(Layout::Buffer, [](Index i) { return i[1] == 2; }), Names(Place::BatchOrChannel));
  EXPECT_THAT(at(Layout::Buffer, [](Index i) { return i[2] == 8; }), Names(Place::RowOrColumn));
  EXPECT_THAT(at(Layout::Buffer, [](Index i) { return i[2] % 8 == 0 || i[3] % 13 == 0; }),
              Names(Place::Border));
  EXPECT_THAT(at(Layout::Buffer,
                 [](Index i) {
                   return i >= Shape{2, 5, 7, 3};
                 }),
              Names(Place::EndOfRange));
  EXPECT_THAT(at(Layout::Buffer, [](Index) { return true; }), Names(Place::Everywhere));
  EXPECT_THAT(with_results([](float x) { return x > 20 ? garbled(x) : x; }),
              Names(Place::InputRange));
  const auto poison = std::bit_cast<float>(static_cast<uint32_t>(unwritten_poison(DType::Float32)));
  EXPECT_THAT(with_results([=](float x) { return x > 20 ? poison : x; }), Names(Place::Unwritten));
}

TEST(Explain, SeldomSeesAPlaceInScatteredErrors) {
  const Case bound = exp_case();
  const std::vector<Tensor> inputs = bound.all_inputs(0);
  NodeOracle oracle(bound.graph, bound.graph.nodes[0], inputs);
  std::mt19937 random(1);
  int claims = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Tensor actual =
        changed_elements(oracle.reference({})[0].value, DType::Float32, std::identity());
    for (int wrong = 0; wrong <= trial % 8; ++wrong)
      actual.elements<float>()[random() % actual.count()] += 5;
    const Evidence evidence({bound.graph, bound.graph.nodes.data(), inputs, bound.dtype}, 0, actual,
                            kLayouts[trial / 8 % 4], oracle, {});
    claims += find_places(evidence).empty() ? 0 : 1;
  }
  EXPECT_LE(claims, 4);
}

TEST(Explain, GivesTexelCoordinates) {
  const Shape shape = {2, 6, 9, 14};
  EXPECT_EQ(device_address({1, 5, 2, 13}, shape, Layout::WidthPacked), "texel (3, 2, 11) lane 1");
  EXPECT_EQ(device_address({1, 5, 6, 13}, shape, Layout::HeightPacked), "texel (13, 1, 11) lane 2");
  EXPECT_EQ(device_address({1, 5, 2, 13}, shape, Layout::ChannelsPacked),
            "texel (13, 2, 3) lane 1");
  EXPECT_EQ(device_address({1, 2}, {3, 5}, Layout::Buffer), "element 7");
  EXPECT_EQ(device_address({}, {}, Layout::ChannelsPacked), "texel (0, 0, 0) lane 0");
}

TEST(Explain, NamesWhatHappenedToTheResult) {
  const auto masked = [](uint32_t mask) {
    return [=](float x) { return std::bit_cast<float>(std::bit_cast<uint32_t>(x) & mask); };
  };
  const auto padding = std::bit_cast<float>(static_cast<uint32_t>(padding_poison(DType::Float32)));
  EXPECT_THAT(with_results(masked(~0xFFFU)), NamesOnly(Cause::Truncation));
  EXPECT_THAT(with_results(masked(~0x3U)), NamesOnly(Cause::Truncation));
  EXPECT_THAT(with_results([](float x) { return to_float(to_half(x)); }),
              NamesOnly(Cause::Float16Arithmetic));
  EXPECT_THAT(with_results([](float x) { return std::min(x, 30.0F); }),
              NamesOnly(Cause::Saturation));
  EXPECT_THAT(with_results([](float x) { return x * 1.25F; }), NamesOnly(Cause::ConstantFactor));
  EXPECT_THAT(with_results([](float x) { return x + 0.5F; }), NamesOnly(Cause::ConstantOffset));
  EXPECT_THAT(with_results([](float) { return 0; }), NamesOnly(Cause::ConstantValue));
  EXPECT_THAT(with_results([=](float x) { return x < 1 ? x + padding : x; }),
              NamesOnly(Cause::PaddingLeak));
}

TEST(Explain, NamesFlushedSubnormalsThoughTheCasePasses) {
  const Explanation found =
      with_results([](float x) { return std::isnormal(x) ? x : 0; },
                   op_case("aten.neg.default",
                           R"("self": {"shape": [9], "fill": {"cycle": [1e-40, 2, 3e-39]}})"));
  EXPECT_EQ(found.result.status, Status::Pass);
  EXPECT_THAT(found, NamesOnly(Cause::FlushedSubnormals));
}

TEST(Explain, SaysWhenItDoesNotKnow) {
  const Explanation found = with_results(garbled);
  EXPECT_THAT(found.causes, testing::IsEmpty()) << describe(found);
  EXPECT_EQ(found.output.value().side, Side::Delegate);
  EXPECT_THAT(describe(found), testing::HasSubstr("unknown"));
}

/// A matrix product in which `step` adds each term to the sum.
Explanation with_product(
    const std::function<float(float sum, float left, float right, int64_t k)>& step) {
  const Case bound =
      op_case("aten.mm.default", R"("self": {"shape": [9, 50]}, "mat2": {"shape": [50, 11]})");
  return explained(bound,
                   changing_elements([step, inputs = bound.all_inputs(0)](float, const Shape& at) {
                     float sum = 0;
                     for (int64_t k = 0; k < 50; ++k) {
                       sum = step(sum, inputs[0].elements<float>()[at[0] * 50 + k],
                                  inputs[1].elements<float>()[k * 11 + at[1]], k);
                     }
                     return sum;
                   }));
}

TEST(Explain, NamesTheArithmeticOfASum) {
  EXPECT_THAT(
      with_product([](float sum, float a, float b, int64_t) { return std::fma(a, b, sum); }),
      NamesOnly(Cause::FusedMultiplyAdd));
  EXPECT_THAT(with_product([](float sum, float a, float b, int64_t) {
                return to_float(to_half(sum + a * b));
              }),
              NamesOnly(Cause::Float16Accumulation));
  EXPECT_THAT(with_product([](float sum, float a, float b, int64_t k) {
                return k < 48 ? sum + a * b : sum;
              }),
              NamesOnly(Cause::DroppedTerms));
  EXPECT_THAT(with_product([](float sum, float a, float b, int64_t) {
                return static_cast<float>(sum + cut_to_bits(a, 10) * cut_to_bits(b, 10));
              }),
              NamesOnly(Cause::Truncation));
}

TEST(Explain, NamesFloat16ChunksOfALongSum) {
  const Case bound =
      op_case("aten.sum.dim_IntList",
              R"("self": {"shape": [3, 1024], "fill": {"uniform": [1, 4]}}, "dim": [1])");
  const Explanation found = explained(
      bound, changing_elements([input = bound.input(0, 0)](float, const Shape& at) {
        std::array<float, 4> chunks{};
        for (int64_t k = 0; k < 1024; ++k) {
          chunks[k / 256] =
              to_float(to_half(chunks[k / 256] + input.elements<float>()[at[0] * 1024 + k]));
        }
        return chunks[0] + chunks[1] + chunks[2] + chunks[3];
      }));
  EXPECT_THAT(found, NamesOnly(Cause::Float16Accumulation));
}

TEST(Explain, FindsTheOrderInWhichTheBuiltInKernelsAdd) {
  for (const Case& bound :
       {op_case("aten.sum.dim_IntList", R"("self": {"shape": [40, 700]}, "dim": [1])"),
        op_case("aten.convolution.default", R"("input": {"shape": [1, 6, 9, 9]},
           "weight": {"shape": [6, 1, 3, 3]}, "bias": {"shape": [6]}, "stride": [2, 1], "padding": [1, 1],
           "dilation": [1, 1], "transposed": false, "output_padding": [0, 0], "groups": 6)")}) {
    const Explanation found = explained(bound, builtin_delegate());
    EXPECT_EQ(found.result.status, Status::Pass);
    if (found.output.value().worst.empty()) continue;
    EXPECT_THAT(found,
                testing::AnyOf(Names(Cause::SummationOrder), Names(Cause::FusedMultiplyAdd)));
  }
}

TEST(Explain, NamesAnotherComputation) {
  const std::string two = R"("self": {"shape": [5, 7]}, "other": {"shape": [5, 7]})";
  EXPECT_THAT(explained(op_case("aten.add.Tensor", two + R"(, "alpha": 3)"),
                        test::misreading("alpha", int64_t{1})),
              NamesOnly(Cause::WrongAttribute));
  EXPECT_THAT(explained(op_case("aten.gelu.default", R"("self": {"shape": [99]})"),
                        test::misreading("approximate", std::string("tanh"))),
              NamesOnly(Cause::WrongAttribute));
  const auto in_graph = [](const std::function<void(Node&)>& change) {
    return test::faulty_delegate({.in_graph = [=](Graph& graph) { change(graph.nodes[0]); }});
  };
  EXPECT_THAT(explained(op_case("aten.trunc.default", R"("self": {"shape": [99]})"),
                        in_graph([](Node& node) { node.op = "aten.floor.default"; })),
              Names(Cause::OtherOp));
  EXPECT_THAT(explained(op_case("aten.div.Tensor", two), in_graph([](Node& node) {
                          std::swap(node.arguments[0].value, node.arguments[1].value);
                        })),
              NamesOnly(Cause::SwappedOperands));
}

TEST(Explain, NamesATieThatFallsTheOtherWay) {
  const Case bound = op_case("aten.round.default",
                             R"("self": {"shape": [64], "fill": {"multiples": [0.25, -20, 20]}})");
  const Explanation found =
      explained(bound, changing_elements([input = bound.input(0, 0)](float, const Shape& at) {
                  return std::round(input.elements<float>()[at[0]]);
                }));
  EXPECT_THAT(found, NamesOnly(Cause::Boundary));
}

TEST(Explain, NamesIntegersThatWereTakenForFloats) {
  const Case bound = op_case("aten.add.Tensor", R"(
      "self": {"shape": [64], "dtype": "int32", "fill": {"integers": [100000000, 900000000]}},
      "other": {"shape": [64], "dtype": "int32", "fill": {"integers": [100000000, 900000000]}})");
  EXPECT_THAT(explained(bound, test::faulty_at("aten.add.Tensor",
                                               [](Tensor& output) {
                                                 output = with_same_bits(output.to(DType::Float32),
                                                                         DType::Int32);
                                               })),
              NamesOnly(Cause::WrongDType));
  EXPECT_THAT(
      explained(bound, test::faulty_at("aten.add.Tensor",
                                       [inputs = bound.all_inputs(0)](Tensor& output) {
                                         for (int64_t i = 0; i < output.count(); ++i) {
                                           output.elements<int32_t>()[i] = static_cast<int32_t>(
                                               static_cast<float>(inputs[0].number_at(i)) +
                                               static_cast<float>(inputs[1].number_at(i)));
                                         }
                                       })),
      NamesOnly(Cause::Truncation));
}

TEST(Explain, BlamesRepeatingValuesNotTheirLanes) {
  const Explanation found = with_results(
      [](float x) { return std::isnan(x) || x == -4 ? 9 : x; },
      op_case("aten.neg.default",
              R"("self": {"shape": [96], "fill": {"cycle": ["nan", 2, 3, 4, 5, 6, 7, 8]}})"));
  EXPECT_THAT(found, testing::AllOf(Names(Place::InputRange), testing::Not(Names(Place::Lane))));
}

TEST(Explain, NamesAValueFromTheNeighbouringLane) {
  const Explanation found = explained(exp_case(Layout::WidthPacked),
                                      test::faulty_at("aten.exp.default", [](Tensor& output) {
                                        const std::span<float> elements = output.elements<float>();
                                        for (size_t i = 0; i < elements.size(); ++i) {
                                          if (i % 14 % 4 == 3) elements[i] = elements[i - 1];
                                        }
                                      }));
  EXPECT_THAT(found, testing::AllOf(NamesOnly(Cause::NeighbouringIndex), Names(Place::Lane)));
}

TEST(Explain, ExaminesTheFirstNodeAtFault) {
  const Explanation found =
      explained(test::bound_case(test::kChainOfThree), test::misreading("alpha", int64_t{1}));
  EXPECT_THAT(found.subject, testing::HasSubstr("node 1 (aten.add.Tensor)"));
  EXPECT_THAT(found, NamesOnly(Cause::WrongAttribute));
}

TEST(Explain, ExaminesTheFirstRunAtFault) {
  const Explanation found =
      explained(op_case("aten.neg.default", R"("self": {"shapes": [[8, 5], [3, 5]]})"),
                test::failing_after_a_resize());
  EXPECT_THAT(found.subject, testing::HasSubstr("run 2 of 3"));
  EXPECT_THAT(found, Names(Cause::StaleSize));
}

TEST(Explain, OutlivesACrashAndNoticesARace) {
  const Explanation crashed =
      explained(exp_case(), test::faulty_at("aten.exp.default", [](Tensor&) { raise(SIGKILL); }));
  EXPECT_EQ(crashed.result.status, Status::Crash);
  EXPECT_FALSE(crashed.output);
  EXPECT_THAT(explained(exp_case(), test::faulty_at("aten.exp.default",
                                                    [runs = 0](Tensor& output) mutable {
                                                      output.elements<float>()[7] +=
                                                          static_cast<float>(++runs);
                                                    })),
              Names(Cause::DiffersFromRunToRun));
}

TEST(Explain, HasNothingToSayOfEqualValues) {
  const Explanation found =
      explained(op_case("aten.neg.default", R"("self": {"shape": [9]})"), builtin_delegate());
  EXPECT_EQ(found.output.value().side, Side::Neither);
  EXPECT_TRUE(found.places.empty() && found.causes.empty());
}

}  // namespace
}  // namespace opgauge
