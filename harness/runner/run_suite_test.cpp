#include "harness/runner/run_suite.h"

#include <csignal>

#include <unistd.h>

#include "cases/poison.h"
#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class RunOfThreeCases : public testing::Test {
 protected:
  /// Runs with `fault` in `neg`, which must get `status` while the other two pass.
  Result run_with(const std::function<void(Tensor&)>& fault, Status status) {
    config_.delegate = test::faulty_at("aten.neg.default", fault);
    const Report report = test::run(config_);
    EXPECT_THAT(test::statuses(report), ElementsAre(Pair("f/exp/float32/buffer", Status::Pass),
                                                    Pair("f/neg/float32/buffer", status),
                                                    Pair("f/relu/float32/buffer", Status::Pass)));
    EXPECT_EQ(exit_status_of(report), fails_the_run(status) ? 1 : 0);
    return report.results.at(1);
  }

  test::ScratchFolder folder_;
  RunConfig config_ = test::config_for(folder_.write("f.json", test::kThreeCases));
};

TEST_F(RunOfThreeCases, PassesOnTheBuiltInDelegate) {
  const Report report = test::run(config_);
  EXPECT_EQ(exit_status_of(report), 0);
  EXPECT_EQ(report.results.size(), 3);
  EXPECT_EQ(report.results[0].rule, "default");
  EXPECT_THAT(report.rules.at("default"), HasSubstr("conforming driver"));
  EXPECT_GE(report.counters.at("submits"), report.counters.at("fences_created"));
}

TEST_F(RunOfThreeCases, ACrashCostsOneCase) {
  EXPECT_THAT(run_with([](Tensor&) { std::raise(SIGKILL); }, Status::Crash).message,
              HasSubstr("the delegate ended with Killed"));
}

TEST_F(RunOfThreeCases, AnExitIsACrash) {
  EXPECT_THAT(run_with([](Tensor&) { _exit(0); }, Status::Crash).message,
              HasSubstr("exit status 0"));
}

TEST_F(RunOfThreeCases, AHangCostsOneCase) {
  config_.timeout_seconds = 3;
  EXPECT_THAT(run_with([](Tensor&) { pause(); }, Status::Timeout).message, HasSubstr("within 3 s"));
}

TEST_F(RunOfThreeCases, ALostDeviceIsACrash) {
  EXPECT_THAT(run_with([](Tensor&) { throw DeviceLost("gone"); }, Status::Crash).message,
              HasSubstr("the device was lost: gone"));
}

TEST_F(RunOfThreeCases, ARefusalIsUnsupported) {
  EXPECT_EQ(run_with([](Tensor&) { throw Unsupported("no"); }, Status::Unsupported).message, "no");
}

TEST_F(RunOfThreeCases, AnyExceptionFailsTheCase) {
  EXPECT_EQ(run_with([](Tensor&) { throw 7; }, Status::Fail).message,
            "the delegate threw a value of type int");
}

TEST_F(RunOfThreeCases, OneUlpInAnExactOpFailsAndSaysWhere) {
  const Result result = run_with([](Tensor& out) { ++out.elements<uint32_t>()[13]; }, Status::Fail);
  EXPECT_EQ(result.max_ulp, 1);
  const WrongOutput& output = result.details->output.value();
  EXPECT_EQ(output.wrong_count, 1);
  EXPECT_THAT(output.worst.at(0).index, ElementsAre(1, 6));
  EXPECT_EQ(output.worst.at(0).inputs.at(0).first, "self");
  EXPECT_THAT(result.details->replay, HasSubstr("f.json --filter=f/neg/float32/buffer"));
}

TEST_F(RunOfThreeCases, ASubtleErrorInAnInexactOpFails) {
  config_.delegate =
      test::faulty_at("aten.exp.default", [](Tensor& out) { test::scale_floats(out, 1 + 4e-6F); });
  const Result result = test::run(config_).results.at(0);
  EXPECT_EQ(result.status, Status::Fail);
  EXPECT_EQ(result.details->likely_cause, "lost precision");
}

TEST_F(RunOfThreeCases, AnUnwrittenElementIsNamed) {
  const auto skip_one = [](Tensor& out) {
    out.elements<uint32_t>()[20] = unwritten_poison(out.dtype());
  };
  EXPECT_EQ(run_with(skip_one, Status::Fail).details->likely_cause, "unwritten elements");
}

TEST_F(RunOfThreeCases, AWrongShapeFails) {
  EXPECT_EQ(run_with(
                [](Tensor& out) {
                  out = out.reshaped({7, 3});
                },
                Status::Fail)
                .message,
            "output 0 is float32[7, 3], but must be float32[3, 7]");
}

TEST_F(RunOfThreeCases, AFailureThatDoesNotRepeatIsFlaky) {
  const auto first_time_only = [calls = 0](Tensor& out) mutable {
    if (++calls == 1) test::scale_floats(out, 2);
  };
  EXPECT_THAT(run_with(first_time_only, Status::Flaky).message,
              HasSubstr("run 2 gave other results"));
}

TEST_F(RunOfThreeCases, RepeatFindsAFaultOnALaterRun) {
  const auto third_time_only = [calls = 0](Tensor& out) mutable {
    if (++calls == 3) test::scale_floats(out, 2);
  };
  run_with(third_time_only, Status::Pass);
  config_.repeat = 3;
  EXPECT_GT(run_with(third_time_only, Status::Flaky).error_ratio, 1);
}

TEST_F(RunOfThreeCases, ARunThatJudgesNothingDoesNotPass) {
  config_.delegate = test::faulty_delegate({.in_graph = [](Graph&) { throw Unsupported("none"); }});
  EXPECT_EQ(exit_status_of(test::run(config_)), 1);
}

TEST_F(RunOfThreeCases, ADelegateThatCannotStartMeansNoDevice) {
  config_.device = "no such device";
  EXPECT_THROW(test::run(config_), NoDevice);
}

TEST(RunOfABatch, FindsTheJobThatCrashedIt) {
  const test::ScratchFolder folder;
  RunConfig config =
      test::config_for(folder.write("f.json", R"({"op": "aten.neg.default", "cases": [
      {"name": "c", "args": {"self": {"shape": [{"each": [1, 2, 3, 4]}]}}}]})"));
  config.selection.layouts = {Layout::Buffer};
  config.delegate = test::faulty_at("aten.neg.default", [](Tensor& out) {
    if (out.count() == 2) std::raise(SIGKILL);
  });
  const Report report = test::run(config);
  ASSERT_EQ(report.results.size(), 4);
  for (size_t i = 0; i < 4; ++i)
    EXPECT_EQ(report.results[i].status, i == 1 ? Status::Crash : Status::Pass);

  const auto crashed = folder.path() / "crashed";
  config.delegate = test::faulty_at("aten.neg.default", [&](Tensor& out) {
    if (out.count() == 2 && std::filesystem::create_directory(crashed)) std::raise(SIGKILL);
  });
  EXPECT_EQ(test::run(config).results.at(1).status, Status::Flaky);
}

TEST(RunWithExpected, FailsWhereTheReferenceDisagrees) {
  const test::ScratchFolder folder;
  const Report report = test::run(test::config_for(folder.write("f.json", R"({
    "op": "aten.gt.Scalar", "layout": "buffer", "cases": [
      {"name": "right", "args": {"self": {"shape": [2], "data": [1, 3]}, "other": 2},
       "expected": [{"shape": [2], "data": [0, 1]}]},
      {"name": "wrong", "args": {"self": {"shape": [2], "data": [1, 3]}, "other": 2},
       "expected": [{"shape": [2], "data": [1, 1]}]}]})")));
  EXPECT_EQ(report.results.at(0).status, Status::Pass);
  EXPECT_THAT(report.results.at(1).message, HasSubstr("f.json:6:20: `expected` disagrees"));
}

TEST(RunOfAWeakCase, WarnsThatItSaysLittle) {
  const test::ScratchFolder folder;
  const Report report = test::run(test::config_for(folder.write("f.json", R"({"cases": [
    {"name": "c", "op": "aten.relu.default", "layout": "buffer",
     "args": {"self": {"shape": [16], "fill": {"uniform": [-2, -1]}}}}]})")));
  EXPECT_THAT(report.results.at(0).warning, HasSubstr("all zeros"));
}

}  // namespace
}  // namespace opgauge
