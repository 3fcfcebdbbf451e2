#include "harness/shrink/shrink.h"

#include <cmath>
#include <csignal>

#include <rapidcheck.h>
#include <unistd.h>

#include "harness/edits/case_edits.h"
#include "harness/edits/sizes.h"
#include "harness/test_cases.h"

namespace opgauge {
namespace {

class ShrinkTest : public testing::Test {
 protected:
  /// Also checks that an ordinary run of the file ends with `status`.
  Case smallest(const Case& bound, const DelegateFactory& delegate, Status status = Status::Fail) {
    config_.delegate = delegate;
    const Shrunk shrunk =
        shrink_to_file(bound, config_, read_tolerance_rules(config_.tolerances), file_);
    EXPECT_TRUE(shrunk.failed_again);
    EXPECT_EQ(test::run(config_).results.at(0).status, status);
    return shrunk.smallest.source;
  }

  static DelegateFactory always_wrong() {
    return test::changing_elements([](float x, const Shape&) { return x + 1000; });
  }

  static int64_t largest_input(const Case& bound) {
    int64_t largest = 0;
    for (const TensorSource& source : bound.inputs)
      largest = std::max(largest, source.type.count());
    return largest;
  }

  test::ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "small.json";
  RunConfig config_ = test::config_for(file_);
};

TEST_F(ShrinkTest, KeepsTheSizeThatTheFaultNeeds) {
  const Case found =
      smallest(test::op_case(
                   "aten.add.Tensor",
                   R"("self": {"shape": [3, 17, 40]}, "other": {"shape": [17, 40]}, "alpha": 2.5)"),
               test::changing_elements([](float x, const Shape& at) {
                 return !at.empty() && at.back() % 8 == 6 ? x + 9 : x;
               }));
  EXPECT_EQ(found.graph[found.graph.outputs[0]].type.shape, Shape{7});
  EXPECT_EQ(found.graph.nodes[0].real("alpha"), 1);
}

TEST_F(ShrinkTest, DropsNodesOfAFusedGraph) {
  // The `add` is wrong only after an `exp`.
  const DelegateFactory wrong_fusion = test::faulty_delegate({.in_graph = [](Graph& graph) {
    if (graph.nodes.size() > 1 && graph.nodes[0].op == "aten.exp.default" &&
        graph.nodes[1].op == "aten.add.Tensor") {
      graph.nodes[1].arguments.back().value = 100.0;
    }
  }});
  const Case found = smallest(
      test::bound_case(fmt::format(R"("fused": true, {})", test::kChainOfThree)), wrong_fusion);
  EXPECT_EQ(found.graph.nodes.size(), 2);
  EXPECT_FALSE(found.fused);
}

TEST_F(ShrinkTest, KeepsTheOneValueThatFails) {
  const Case bound = test::op_case("aten.neg.default", R"("self": {"shape": [9, 31, 33]})");
  const double unlucky = bound.input(0, 0).number_at(5000);
  const Case found = smallest(bound, test::changing_elements([=](float x, const Shape&) {
                                return x == -unlucky ? 77 : x;
                              }));
  EXPECT_THAT(test::numbers(found.input(0, 0)), testing::ElementsAre(unlucky));
}

TEST_F(ShrinkTest, ShrinksLinkedSizesTogether) {
  for (const Case& bound :
       {test::op_case("aten.convolution.default", R"("input": {"shape": [2, 12, 19, 23]},
           "weight": {"shape": [18, 4, 3, 5]}, "bias": {"shape": [18]}, "stride": [2, 1], "padding": [1, 2],
           "dilation": [2, 1], "transposed": false, "output_padding": [0, 0], "groups": 3)"),
        test::op_case("aten.native_group_norm.default", R"("input": {"shape": [2, 12, 5, 7]},
           "weight": {"shape": [12]}, "bias": {"shape": [12]}, "N": 2, "C": 12, "HxW": 35, "group": 4, "eps": 1e-5)"),
        test::op_case("aten.view_copy.default",
                      R"("self": {"shape": [6, 10, 14]}, "size": [15, 56])"),
        test::op_case("aten.embedding.default", R"("weight": {"shape": [300, 24]},
           "indices": {"shape": [4, 9], "dtype": "int64", "fill": {"integers": [100, 300]}})"),
        test::op_case("aten.full.default", R"("size": [13, 17], "fill_value": 2.71828)")}) {
    const Case found = smallest(bound, always_wrong());
    EXPECT_LE(largest_input(found), 2) << read_file(file_);
    EXPECT_LE(found.graph[found.graph.outputs[0]].type.count(), 2) << read_file(file_);
  }
}

TEST_F(ShrinkTest, ReducesAGraphToTheNodeAtFault) {
  const Case found =
      smallest(test::bound_case(test::kChainOfThree), test::misreading("alpha", int64_t{1}));
  EXPECT_EQ(found.op(), "aten.add.Tensor");
  EXPECT_EQ(largest_input(found), 1);
}

TEST_F(ShrinkTest, KeepsTheNodesThatFailOnlyTogether) {
  const Case found = smallest(
      test::bound_case(test::kChainOfThree), test::faulty_delegate({.in_graph = [](Graph& graph) {
        if (graph.nodes.size() > 1 && graph.nodes.back().op == "aten.neg.default") {
          graph.nodes.back().op = "aten.abs.default";
        }
      }}));
  EXPECT_EQ(found.graph.nodes.size(), 2);
}

TEST_F(ShrinkTest, KeepsAResizeOnlyIfTheFaultNeedsIt) {
  const Case bound =
      test::op_case("aten.neg.default", R"("self": {"shapes": [[8, 50], [3, 5], [7, 9]]})");
  EXPECT_EQ(smallest(bound, always_wrong()).run_count(), 1);
  const Case found = smallest(bound, test::failing_after_a_resize());
  EXPECT_EQ(found.run_count(), 3);
  EXPECT_EQ(largest_input(found), 1);
}

TEST_F(ShrinkTest, ShrinksCrashesErrorsAndHangs) {
  const auto above_five = [](const std::function<void(int64_t)>& fault) {
    return test::faulty_at("aten.neg.default", [=](Tensor& output) {
      if (output.count() > 5) fault(output.count());
    });
  };
  const Case bound = test::op_case("aten.neg.default", R"("self": {"shape": [200]})");
  EXPECT_EQ(
      largest_input(smallest(bound, above_five([](int64_t) { raise(SIGKILL); }), Status::Crash)),
      6);
  EXPECT_EQ(largest_input(smallest(bound, above_five([](int64_t count) {
                                     // The other error is another failure, however small its case.
                                     throw std::runtime_error(
                                         count > 9 ? fmt::format("{} is too many", count) : "no");
                                   }))),
            10);

  config_.timeout_seconds = 2;
  config_.delegate = above_five([](int64_t) { pause(); });
  const Shrunk hung = shrink_to_file(bound, config_, {}, file_, 0);
  EXPECT_EQ(hung.smallest.result.status, Status::Timeout);
  EXPECT_TRUE(hung.ran_out_of_time && hung.failed_again);
}

TEST_F(ShrinkTest, IsNotMisledByWhatEarlierTrialsLeft) {
  // A large case spoils the process for all that follow.
  const Case found =
      smallest(test::op_case("aten.neg.default", R"("self": {"shape": [40]})"),
               test::faulty_at("aten.neg.default", [is_spoilt = false](Tensor& output) mutable {
                 is_spoilt = is_spoilt || output.count() > 2;
                 if (is_spoilt) output.elements<float>()[0] += 1000;
               }));
  EXPECT_EQ(largest_input(found), 3);
}

TEST_F(ShrinkTest, LetsOneDimGrowIfTheCaseGetsSmaller) {
  const Case found = smallest(test::op_case("aten.neg.default", R"("self": {"shape": [5, 5]})"),
                              test::faulty_at("aten.neg.default", [](Tensor& output) {
                                const Shape& shape = output.shape();
                                if (output.count() == 25 || (!shape.empty() && shape.back() > 5)) {
                                  output.elements<float>()[0] += 1000;
                                }
                              }));
  EXPECT_EQ(largest_input(found), 6);
}

TEST_F(ShrinkTest, WritesNothingForACaseThatPasses) {
  const Shrunk shrunk = shrink_to_file(
      test::op_case("aten.neg.default", R"("self": {"shape": [9]})"), config_, {}, file_);
  EXPECT_EQ(shrunk.smallest.result.status, Status::Pass);
  EXPECT_FALSE(std::filesystem::exists(file_));
}

TEST(Sizes, AnyInnerSizeOfAProductIsFollowed) {
  const Case bound = test::op_case("aten.linear.default", R"("input": {"shape": [6, 6]},
      "weight": {"shape": [9, 6]}, "bias": {"shape": [9]})");
  EXPECT_TRUE(rc::check([&] {
    const int64_t size = *rc::gen::inRange(1, 500);
    const SizeSlot slot = *rc::gen::elementOf(size_slots(bound.graph));
    std::vector<Graph> graphs = with_size(bound.graph, bound.dtype, slot, size);
    RC_ASSERT(!graphs.empty());
    for (Graph& graph : graphs) RC_ASSERT(slot.of(graph) == size && !rebind(graph, bound.dtype));
  }));
}

TEST(CaseEdits, AWindowStartsOverPastAnEdge) {
  const Tensor tensor = Tensor::of<int32_t>({2, 3}, {0, 1, 2, 3, 4, 5});
  EXPECT_EQ(window(tensor, {1, 1}, {2, 3}), Tensor::of<int32_t>({2, 3}, {4, 5, 3, 1, 2, 0}));
}

}  // namespace
}  // namespace opgauge
