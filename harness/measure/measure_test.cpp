#include <bit>
#include <cmath>

#include "cases/half.h"
#include "harness/measure/calibration.h"
#include "harness/measure/input_sweep.h"
#include "harness/measure/rule_file.h"
#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

class CalibrationOfSine : public testing::Test {
 protected:
  /// With every result of the delegate off by `error`. The default bound is about 2^-11.
  Calibration with_error(float error) {
    config_.delegate = test::faulty_at("aten.sin.default", [error](Tensor& out) {
      for (float& element : out.elements<float>()) element += error;
    });
    return calibrate(config_, 4, [](const Report&) {});
  }

  std::string write(const Calibration& calibration) {
    const RuleFileChange change =
        change_rule_file(file_, calibration.superseded, calibration.proposed);
    replace_file(file_, change.new_content);
    config_.tolerances.push_back(file_);
    return change.diff;
  }

  test::ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "rules.json";
  RunConfig config_ =
      test::config_for(folder_.write("f.json", R"({"op": "aten.sin.default", "layout": "buffer",
      "cases": [{"name": "c", "args": {"self": {"shape": [{"each": [1, 2, 3, 4, 5]}, {"each": [1, 2, 3, 4, 5]}],
                                                "fill": {"uniform": [-1, 1]}}}}]})"));
};

TEST_F(CalibrationOfSine, TightensWithAMarginAndThenCatchesMore) {
  const Calibration calibration = with_error(1e-5F);
  ASSERT_THAT(calibration.proposed, SizeIs(1));
  EXPECT_EQ(calibration.proposed[0].scale, 0.125);
  EXPECT_THAT(write(calibration), StartsWith("+ "));
  EXPECT_EQ(exit_status_of(test::run(config_)), 0);
  EXPECT_EQ(write(with_error(1e-5F)), "") << "a second calibration changes nothing";

  const Calibration worse = with_error(3e-4F);
  EXPECT_EQ(exit_status_of(test::run(config_)), 1);
  EXPECT_THAT(write(worse), StartsWith("- "));
  EXPECT_THAT(read_tolerance_rules({file_}), IsEmpty());
}

TEST_F(CalibrationOfSine, WidensForALackOfPrecision) {
  const Calibration calibration = with_error(7e-4F);
  EXPECT_EQ(calibration.proposed.at(0).scale, 8);
  write(calibration);
  EXPECT_EQ(exit_status_of(test::run(config_)), 0);
}

TEST_F(CalibrationOfSine, RefusesAWrongResultAndANaN) {
  for (const float error : {0.1F, NAN}) {
    const Calibration calibration = with_error(error);
    EXPECT_THAT(calibration.proposed, IsEmpty());
    EXPECT_THAT(calibration.refused, SizeIs(1));
  }
}

TEST_F(CalibrationOfSine, ListsARuleThatIsNoLongerNeeded) {
  config_.tolerances.push_back(folder_.write("rules.json", R"({"format": 1, "rules": [
      {"name": "wide", "op": "aten.sin.default", "scale": 4, "reason": "r"}]})"));
  EXPECT_THAT(with_error(7e-4F).needless, IsEmpty());
  EXPECT_EQ(with_error(0).needless.at(0).name, "wide");
  config_.selection.usual_paths = {test::kBundled / "suites/unary/sin.json"};
  EXPECT_THAT(with_error(0).needless, IsEmpty()) << "it has cases that were not run";
}

TEST(CalibrationOfACase, RefusesAWrongExpectedValue) {
  const test::ScratchFolder folder;
  const RunConfig config = test::config_for(folder.write("f.json", R"({"op": "aten.neg.default",
      "cases": [{"name": "c", "args": {"self": {"data": [1]}}, "expected": [{"data": [2]}]}]})"));
  EXPECT_THAT(calibrate(config, 1, [](const Report&) {}).refused, SizeIs(1));
}

TEST(InputSweep, FindsTheOneWrongValueOfAll) {
  RunConfig config = test::config_for("");
  config.delegate = test::faulty_at("aten.neg.default", [](Tensor& out) {
    for (Half& element : out.elements<Half>()) element.bits += to_float(element) == 1234 ? 1 : 0;
  });
  const SweepRequest request{"aten.neg", DType::Float16, Layout::HeightPacked};
  const Result result =
      join_sweep(request, run_suite(sweep_suite(request), config, Standards(config)).results);
  EXPECT_EQ(result.status, Status::Fail);
  ASSERT_THAT(result.details->ranges, SizeIs(64));
  for (const RangeError& range : coarsened(result.details->ranges, 16)) {
    EXPECT_EQ(range.error_ratio > 1, range.low <= -1234 && -1234 <= range.high);
    EXPECT_EQ(range.error_ratio > 1, range.worst_input == -1234);
  }
}

TEST(InputSweep, TakesArgumentsAndRejectsOtherOps) {
  const Suite suite =
      sweep_suite({"aten.gelu", DType::Float32, Layout::Buffer, {"approximate=tanh"}});
  EXPECT_EQ(suite.cases[0].graph.nodes[0].text("approximate"), "tanh");
  EXPECT_EQ(suite.size() * suite.cases[0].inputs[0].type.count(), uint64_t{1} << 32);
  EXPECT_EQ(suite.cases.back().input(0, 0).elements<uint32_t>().back(), 0xFFFFFFFF);
  EXPECT_THAT(test::rejection([] { sweep_suite({"aten.mm"}); }), HasSubstr("not a pointwise op"));
}

}  // namespace
}  // namespace opgauge
