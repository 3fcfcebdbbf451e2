// The program itself, as a shell calls it.
#include <cstdlib>

#include <sys/wait.h>

#include "cases/safetensors.h"
#include "harness/test_support.h"

namespace opgauge {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class CommandLineTest : public testing::Test {
 protected:
  CommandLineTest() { folder_.write("f.json", test::kThreeCases); }

  /// Runs a shell command in the scratch folder, with opgauge on the PATH.
  int shell(const std::string& command) {
    const int status =
        std::system(fmt::format("cd '{}' && PATH='{}':$PATH && ({}) >output 2>&1",
                                folder_.path().string(), program_folder().string(), command)
                        .c_str());
    output_ = read_file(folder_.path() / "output");
    return WEXITSTATUS(status);
  }

  Report report(const std::string& out) const { return read_report(folder_.path() / out); }

  test::ScratchFolder folder_;
  std::string output_;
};

TEST_F(CommandLineTest, RunWritesEveryReport) {
  EXPECT_EQ(shell("opgauge run f.json"), 0) << output_;
  EXPECT_THAT(output_, HasSubstr("3 passed, 0 failed"));
  EXPECT_EQ(shell("cd opgauge-report && ls report.json junit.xml summary.md index.html"), 0);
}

TEST_F(CommandLineTest, BadUsageExitsWith2) {
  for (const char* arguments :
       {"", "rnu", "run --bogus", "run missing.json", "run f.json --op nope",
        "run f.json --shard 0/2", "run f.json --tag nope", "run f.json --jobs 0",
        "run f.json --filter none", "run f.json --delegate nope", "run f.json --temperature -1",
        "export f.json", "diff f.json f.json"}) {
    EXPECT_EQ(shell(std::string("opgauge ") + arguments), 2) << arguments << '\n' << output_;
  }
}

TEST_F(CommandLineTest, NoDriverExitsWith3AndValidateNeedsNone) {
  const std::string without_driver = "VK_ICD_FILENAMES=/none VK_DRIVER_FILES=/none opgauge ";
  EXPECT_EQ(shell(without_driver + "run f.json"), 3) << output_;
  EXPECT_EQ(shell(without_driver + "devices"), 3) << output_;
  EXPECT_EQ(shell(without_driver + "validate f.json"), 0) << output_;
}

TEST_F(CommandLineTest, TheReferenceAgreesWithPyTorch) {
  EXPECT_EQ(shell("opgauge validate '" OPGAUGE_SOURCE_DIR "/reference/pytorch'"), 0) << output_;
}

TEST_F(CommandLineTest, ExplainShrinkAndFuzzHaveTheirExitStatuses) {
  EXPECT_EQ(shell("opgauge explain f/exp/float32/buffer f.json"), 0) << output_;
  EXPECT_THAT(output_, HasSubstr("float64"));
  EXPECT_EQ(shell("opgauge explain f/epx/float32/buffer f.json"), 2);
  EXPECT_THAT(output_, HasSubstr(R"(did you mean "f/exp/float32/buffer")"));
  EXPECT_EQ(shell("opgauge shrink f/exp/float32/buffer f.json"), 1);
  EXPECT_THAT(output_, HasSubstr("nothing to shrink"));
  EXPECT_EQ(shell("opgauge fuzz f.json --seconds 0"), 0) << output_;
  EXPECT_EQ(shell("opgauge fuzz f.json --cases 3 --dtype int8"), 1) << "nothing was judged";
  EXPECT_EQ(shell("opgauge fuzz f.json --delegate files"), 2);
}

TEST_F(CommandLineTest, StoredOutputsPassOnlyIfWholeAndRight) {
  ASSERT_EQ(shell("opgauge export f.json --op neg --out x"), 0) << output_;
  const auto outputs = folder_.path() / "x/f__neg__float32__buffer.outputs.safetensors";
  const std::string judge = "opgauge run x --delegate files";
  EXPECT_EQ(shell(judge), 1) << "missing";

  Tensor right =
      read_safetensors(folder_.path() / "x/f__neg__float32__buffer.safetensors").at("self");
  test::scale_floats(right, -1);
  write_safetensors(outputs, {{"0", right}});
  EXPECT_EQ(shell(judge), 0) << output_;
  std::filesystem::resize_file(outputs, std::filesystem::file_size(outputs) - 1);
  EXPECT_EQ(shell(judge), 1) << "cut";
  for (const auto& wrong :
       std::vector<std::map<std::string, Tensor>>{{{"0", right.reshaped({21})}},
                                                  {{"0", right.to(DType::Float16)}},
                                                  {{"1", right}},
                                                  {{"0", right}, {"1", right}}}) {
    write_safetensors(outputs, wrong);
    EXPECT_EQ(shell(judge), 1) << output_;
  }
}

TEST_F(CommandLineTest, ExportSetsAsideOutputsOfOtherInputs) {
  const std::string outputs = "x/f__neg__float32__buffer.outputs";
  const std::string again = "opgauge export f.json --op neg --out x";
  ASSERT_EQ(shell(again + " && echo costly >" + outputs + ".safetensors"), 0) << output_;
  EXPECT_EQ(shell(again + " && test -f " + outputs + ".safetensors"), 0);
  EXPECT_EQ(shell(again + " --seed 1 && test ! -f " + outputs + ".safetensors"), 0);
  EXPECT_EQ(read_file(folder_.path() / (outputs + ".stale")), "costly\n");
}

TEST_F(CommandLineTest, WarnsOfAFloat16CaseWhoseFileIsFloat32) {
  write_safetensors(folder_.path() / "x.safetensors", {{"x", Tensor::of<float>({2}, {1, 2})}});
  folder_.write("g.json",
                R"({"op": "aten.exp.default", "dtype": "float16", "layout": "buffer", "cases": [
      {"name": "converted", "args": {"self": {"file": "x.safetensors", "dtype": "case"}}},
      {"name": "kept", "args": {"self": {"file": "x.safetensors"}}}]})");
  ASSERT_EQ(shell("opgauge run g.json"), 0) << output_;
  EXPECT_EQ(report("opgauge-report").results.at(0).warning, "");
  EXPECT_THAT(report("opgauge-report").results.at(1).warning, HasSubstr("no tensor is float16"));
}

TEST_F(CommandLineTest, ShrinkDoesNotOverwriteItsInput) {
  EXPECT_EQ(shell("opgauge shrink f/exp/float32/buffer f.json --out ./f.json"), 2);
  EXPECT_THAT(output_, HasSubstr("holds the case itself"));
}

TEST_F(CommandLineTest, AClosedConsoleDoesNotLoseTheReport) {
  // Opening a FIFO for both ends and closing the reading one leaves a pipe that nobody reads.
  EXPECT_EQ(shell("mkfifo p; exec 3<>p 4>p 3<&-; opgauge run f.json >&4 2>&4"), 0);
  EXPECT_EQ(report("opgauge-report").results.size(), 3);
}

TEST_F(CommandLineTest, AnUpdateMakesTheFileThatTheProjectNames) {
  folder_.write("opgauge.json", R"({"format": 1, "known_failures": "tests/known.json"})");
  EXPECT_EQ(shell("opgauge run f.json"), 2);
  EXPECT_EQ(
      shell("opgauge run f.json --update-known-failures tests/known.json && opgauge run f.json"), 0)
      << output_;
}

TEST_F(CommandLineTest, AnInterruptedSweepOrMutationSaysThatItIsPartial) {
  const auto interrupt = [&](const std::string& command) {
    return shell("rm -f lines; mkfifo lines; opgauge " + command +
                 " >lines & pid=$!; exec 3<lines; read -r line <&3; kill $pid; cat <&3; wait $pid");
  };
  EXPECT_EQ(interrupt("sweep exp --dtype float32"), 143) << output_;
  EXPECT_TRUE(report("opgauge-report").partial);
  EXPECT_EQ(interrupt("mutate f.json"), 143) << output_;
  EXPECT_THAT(read_file(folder_.path() / "opgauge-report/mutants.json"),
              HasSubstr(R"("partial": true)"));
}

TEST_F(CommandLineTest, AHostileNameStaysTextInExportAndReplay) {
  folder_.write("it's é.json",
                R"x({"cases": [{"name": "../../$(touch x)'*[a]", "op": "aten.neg.default",
      "layout": "buffer", "args": {"self": {"shape": [1], "data": [1]}},
      "expected": [{"shape": [1], "data": [2]}]}]})x");
  EXPECT_EQ(
      shell(
          "opgauge export it*.json --out a/b && test $(find a -type f | grep -c ^a/b/[^/]*$) = 2"),
      0);
  EXPECT_EQ(shell("opgauge run it*.json"), 1);
  const Result failure = report("opgauge-report").results.at(0);
  EXPECT_EQ(shell(failure.details->replay), 1) << output_;
  EXPECT_EQ(report("opgauge-report/replay").results.at(0).id, failure.id);
  EXPECT_FALSE(std::filesystem::exists(folder_.path() / "x"));
}

TEST_F(CommandLineTest, ThreeShardsMergedEqualOneRun) {
  const std::string run = "opgauge run --op mm,gelu --skip-tag large --layout buffer ";
  ASSERT_EQ(
      shell(run + "--out whole && for i in 1 2 3; do " + run + "--shard $i/3 --out s$i; done"), 0)
      << output_;
  EXPECT_EQ(shell("opgauge merge s1 s2 --out merged"), 2);
  ASSERT_EQ(shell("opgauge merge s3 s1 s2 --out merged && opgauge diff whole merged"), 0)
      << output_;
  const auto without_times = [&](const std::string& out) {
    std::vector<std::string> lines;
    for (Result& result : report(out).results) {
      result.seconds = 0;
      lines.push_back(serialize(result));
    }
    return lines;
  };
  EXPECT_EQ(without_times("merged"), without_times("whole"));
}

TEST_F(CommandLineTest, AProjectFileStandsInForFlags) {
  folder_.write("opgauge.json", R"({"format": 1, "cases": "f.json", "bundled_cases": false,
      "known_failures": "known.json", "out": "results"})");
  folder_.write("known.json", R"({"format": 1, "known_failures": [
      {"ids": "f/neg/*", "fails_as": "crash", "reason": "r"}]})");
  EXPECT_EQ(shell("mkdir deep && cd deep && opgauge run"), 1) << output_;
  EXPECT_EQ(report("results").results.at(1).status, Status::UnexpectedPass);
}

TEST_F(CommandLineTest, SigtermLeavesAPartialReportAndNoWorker) {
  // The first line comes once a worker is up, and the repeats then outlast the test.
  EXPECT_EQ(
      shell("mkfifo lines; opgauge run f.json --repeat 1000000 >lines & pid=$!; exec 3<lines;"
            "read -r line <&3; workers=$(cat /proc/$pid/task/$pid/children); kill $pid; cat <&3;"
            "for each in $workers; do kill -0 $each 2>/dev/null && exit 9; done; wait $pid"),
      143)
      << output_;
  EXPECT_TRUE(report("opgauge-report").partial);
}

TEST_F(CommandLineTest, AFailedWriteKeepsTheOldReport) {
  ASSERT_EQ(shell("opgauge run f.json --seed 7"), 0);
  EXPECT_EQ(
      shell("{ (ulimit -f 0; opgauge run f.json --delegate files); echo status $?; } 2>&1 | cat"),
      0);
  EXPECT_THAT(output_, AllOf(HasSubstr("cannot write"), HasSubstr("status 2")));
  EXPECT_EQ(report("opgauge-report").environment.seed, 7);
}

}  // namespace
}  // namespace opgauge
