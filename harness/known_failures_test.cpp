#include "harness/known_failures.h"

#include <csignal>

#include "harness/known_failures_update.h"
#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class KnownFailureFile : public testing::Test {
 protected:
  Result neg_with(const std::string& members, const std::function<void(Tensor&)>& fault) {
    folder_.write("known.json", R"({"format": 1, "known_failures": [
        {"ids": "f/neg/*", "reason": "the cause", )" +
                                    members + "}]}");
    return run_with(fault).results.at(1);
  }

  Report run_with(const std::function<void(Tensor&)>& fault) {
    config_.delegate = test::faulty_at("aten.neg.default", fault);
    config_.known_failures = std::filesystem::exists(file_) ? Paths{file_} : Paths{};
    return test::run(config_);
  }

  static void doubled(Tensor& out) { test::scale_floats(out, 2); }
  static void untouched(Tensor& /*out*/) {}

  test::ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "known.json";
  RunConfig config_ = test::config_for(folder_.write("f.json", test::kThreeCases));
};

TEST_F(KnownFailureFile, ExcusesOnlyTheListedWayOfFailing) {
  const Result excused = neg_with(R"("fails_as": "wrong_result")", doubled);
  EXPECT_EQ(excused.status, Status::KnownFailure);
  EXPECT_THAT(excused.message, StartsWith("the cause"));
  EXPECT_EQ(neg_with(R"("fails_as": "crash")", doubled).status, Status::Fail);
  EXPECT_EQ(neg_with(R"("fails_as": "wrong_result")", [](Tensor&) { std::raise(SIGKILL); }).status,
            Status::Crash);
}

TEST_F(KnownFailureFile, AppliesOnlyOnItsPlatform) {
  config_.architecture = "x86_64";
  EXPECT_EQ(neg_with(R"("fails_as": "wrong_result", "arch": "arm64")", doubled).status,
            Status::Fail);
  EXPECT_EQ(neg_with(R"("fails_as": "wrong_result", "driver": "Mali*")", doubled).status,
            Status::Fail);
  EXPECT_EQ(neg_with(R"("fails_as": "wrong_result", "delegate": "ggml")", untouched).status,
            Status::Pass);
}

TEST_F(KnownFailureFile, APassFailsTheRunUnlessTheFaultIsIntermittent) {
  EXPECT_EQ(neg_with(R"("fails_as": "wrong_result")", untouched).status, Status::UnexpectedPass);
  EXPECT_EQ(neg_with(R"("fails_as": "wrong_result", "intermittent": true)", untouched).status,
            Status::Pass);
}

TEST_F(KnownFailureFile, AnUpdateFollowsAFaultAsItIsMended) {
  folder_.write("f.json", R"({"op": "aten.neg.default", "layout": ["buffer", "width_packed"],
      "cases": [{"name": "c", "args": {"self": {"shape": [{"each": [2, 3]}]}}}]})");
  const auto only_pairs = [](Tensor& out) {
    if (out.count() == 2) doubled(out);
  };
  update_known_failures(file_, run_with(doubled), load_all_cases(config_));
  EXPECT_THAT(read_known_failures({file_}).at(0).id_patterns, ElementsAre("f/c/*"));
  EXPECT_EQ(exit_status_of(run_with(doubled)), 0);

  const Report half_mended = run_with(only_pairs);
  EXPECT_EQ(exit_status_of(half_mended), 1);
  update_known_failures(file_, half_mended, load_all_cases(config_));
  EXPECT_THAT(read_known_failures({file_}).at(0).id_patterns, ElementsAre(HasSubstr("2/*")));
  EXPECT_EQ(exit_status_of(run_with(only_pairs)), 0);

  update_known_failures(file_, run_with(untouched), load_all_cases(config_));
  EXPECT_THAT(read_known_failures({file_}), IsEmpty());
}

TEST_F(KnownFailureFile, AnUpdateChangesNothingForCasesThatDidNotRun) {
  folder_.write("known.json", R"({"format": 1, "known_failures": [
      {"ids": "*/buffer", "fails_as": "wrong_result", "reason": "the cause"}]})");
  config_.selection.usual_paths = {folder_.write("g.json", test::kThreeCases)};
  config_.selection.ops = {"exp", "neg"};
  update_known_failures(file_, run_with(doubled), load_all_cases(config_));
  const KnownFailure entry = read_known_failures({file_}).at(0);
  EXPECT_THAT(entry.id_patterns,
              ElementsAre("f/neg/*", "f/relu/*", "g/exp/*", "g/neg/*", "g/relu/*"));
  EXPECT_EQ(entry.reason, "the cause");
}

TEST_F(KnownFailureFile, AnUpdateListsNoCaseThatDidNotRun) {
  folder_.write(
      "f.json",
      R"({"op": "aten.neg.default", "cases": [{"name": "c", "args": {"self": {"shape": [2]}}}]})");
  config_.selection.layouts = {Layout::Buffer};
  update_known_failures(file_, run_with(doubled), load_all_cases(config_));
  EXPECT_THAT(read_known_failures({file_}).at(0).id_patterns, ElementsAre("f/c/*/buffer"));
}

TEST_F(KnownFailureFile, ABundledEntryLeavesANamesakeOfABundledFileAlone) {
  const test::ScratchFolder data;
  config_.data_folder = data.path();
  data.write("suites/f.json", test::kThreeCases);
  file_ = data.write("known-failures/k.json", R"({"format": 1, "known_failures": [
      {"ids": "f/neg/*", "fails_as": "wrong_result", "reason": "the cause"}]})");
  EXPECT_EQ(run_with(doubled).results.at(1).status, Status::KnownFailure) << "a mere copy";

  folder_.write("f.json", std::string(test::kThreeCases) + "// Now the team's own.");
  EXPECT_EQ(run_with(doubled).results.at(1).status, Status::Fail);
  EXPECT_EQ(run_with(untouched).results.at(1).status, Status::Pass);
}

TEST_F(KnownFailureFile, AWrongExpectedValueIsNoFailureOfTheDelegate) {
  folder_.write("f.json", R"({"op": "aten.neg.default", "cases": [{"name": "c",
      "args": {"self": {"data": [1]}}, "expected": [{"data": [2]}]}]})");
  update_known_failures(file_, run_with(untouched), load_all_cases(config_));
  EXPECT_THAT(read_known_failures({file_}), IsEmpty());
}

}  // namespace
}  // namespace opgauge
