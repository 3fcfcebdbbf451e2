#include "harness/gtest/bridge.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cases/error.h"
#include "harness/options.h"
#include "harness/runner/run_suite.h"
#include "reports/console.h"

namespace opgauge {
namespace {

/// `-`, `:`, `*` and `?` mean something in a filter, and `.` ends a suite's name.
std::string test_name_of(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '/'; }, '_');
  return text;
}

/// Runs the tests that GoogleTest has selected all at once, in worker processes, as `opgauge run`
/// would. Each test then tells its own result.
class CaseTests : public testing::Environment {
 public:
  explicit CaseTests(RunConfig config)
      : config_(std::move(config)), standards_(config_), suite_(load_nonempty_suite(config_)) {
    std::unordered_map<std::string, int> uses;
    for (const Case& each : suite_.cases) {
      for (const Layout layout : each.layouts) register_test(each, layout, uses);
    }
  }

  void SetUp() override {
    Suite selected = suite_;
    selected.keep_only(
        [&](const Case& each, Layout layout) { return tests_[each.id(layout)]->should_run(); });
    try {
      report_ = run_suite(selected, config_, standards_);
    } catch (const std::exception& error) {
      GTEST_FAIL() << error.what();
    }
    fmt::print("{}\n", describe(report_.environment));
    EXPECT_TRUE(std::ranges::any_of(report_.results, is_judged, &Result::status))
        << "no case was judged";
  }

 private:
  class CaseTest : public testing::Test {
   public:
    CaseTest(const Report& report, std::string id) : report_(report), id_(std::move(id)) {}

    void TestBody() override {
      const auto result = std::ranges::lower_bound(report_.results, id_, {}, &Result::id);
      ASSERT_TRUE(result != report_.results.end() && result->id == id_) << "the case did not run";
      if (fails_the_run(result->status)) GTEST_FAIL() << describe(*result, report_);
      if (result->status != Status::Pass) {
        GTEST_SKIP() << name_of(result->status) << ": " << result->message;
      }
    }

   private:
    const Report& report_;
    std::string id_;
  };

  void register_test(const Case& source, Layout layout,
                     std::unordered_map<std::string, int>& uses) {
    const std::string id = source.id(layout);
    std::string name = test_name_of(id);
    if (const int use = ++uses[name]; use > 1) name += fmt::format("_{}", use);
    const size_t stem_end = name.find('/');
    tests_[id] =
        testing::RegisterTest(name.substr(0, stem_end).c_str(), name.substr(stem_end + 1).c_str(),
                              nullptr, nullptr, source.origin.file->c_str(), 1,
                              [this, id]() -> testing::Test* { return new CaseTest(report_, id); });
  }

  RunConfig config_;
  Standards standards_;
  Suite suite_;
  std::unordered_map<std::string, const testing::TestInfo*> tests_;
  Report report_;
};

}  // namespace

int run_as_google_tests(int argc, char** argv, const DelegateFactory& delegate,
                        const char* data_folder) {
  testing::InitGoogleTest(&argc, argv);
  try {
    const Options options{.paths = {argv + 1, argv + argc}, .delegate = delegate.name};
    const ProgramInfo program{(program_folder() / "opgauge").string(), delegate,
                              find_data_folder(data_folder)};
    testing::AddGlobalTestEnvironment(new CaseTests(make_config(options, program)));
  } catch (const InputError& error) {
    fmt::print(stderr, "opgauge: {}\n", error.what());
    return 2;
  }
  return RUN_ALL_TESTS();
}

}  // namespace opgauge
