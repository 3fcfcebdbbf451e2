// Reports for the tests in this folder.
#pragma once

#include <limits>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "reports/report.h"

namespace opgauge::samples {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Markup of every format, a terminal's escape, a NUL and bytes that are not UTF-8.
inline const std::string kHostile =
    std::string(R"(</script><img src=x onerror="document.title='owned'"><!-- ]]> &amp; \ ``` | )") +
    "@octocat\n# é\x1b[2J\xc2\x9b" + '\0' + "\xff\xed\xa0\x80\xef\xbf\xbf\xe2\x82";

inline Result passing(std::string id, double ratio = 0.25, double ulp = 1) {
  return {.id = std::move(id), .op = "aten.exp.default", .error_ratio = ratio, .max_ulp = ulp};
}

inline Result with_status(std::string id, Status status, std::string message = "because") {
  return {.id = std::move(id),
          .op = "aten.exp.default",
          .status = status,
          .message = std::move(message)};
}

/// A failure with every kind of detail, in which each text is `text` if that is given.
inline Result failing(std::string id, const std::string& text = "") {
  const auto or_text = [&](const char* ordinary) { return text.empty() ? ordinary : text; };
  const WrongElement element{{1, 2},
                             {{or_text("self"), 0.1F}, {"other", -kInfinity}},
                             or_text("65504"),
                             "70000",
                             "70000.25",
                             575488,
                             2.5};
  const Details details{
      .likely_cause = or_text("clamped at 65504"),
      .replay = or_text("opgauge run --filter 'sum/*'"),
      .output = WrongOutput{1,
                            {DType::Float16, {2, 3}},
                            2,
                            {element},
                            {2, 3, {0, 0.5F, 0, 0, 12, std::numeric_limits<float>::infinity()}},
                            {3, 0, 0, 0, 1, 0, 1, 0, 0, 1}},
      .nodes = {{or_text("hidden"), or_text("aten.mm.default"), 0.5, 1e-7, 2e-7},
                {"logits", "aten.sum.default", 40, 0.25, 3e-7}},
      .ranges = {{-kInfinity, -0.0, -1.5, 0.125, 1}, {0, 1e35, 88.5, kInfinity, kInfinity}}};
  return {.id = std::move(id),
          .op = or_text("aten.sum.default"),
          .dtype = DType::Float16,
          .layout = Layout::WidthPacked,
          .status = Status::Fail,
          .message = or_text("2 of 6 elements are wrong"),
          .error_ratio = kInfinity,
          .max_ulp = 575488,
          .rule = or_text("default/all"),
          .warning = text,
          .seconds = 0.002,
          .details = std::make_shared<const Details>(details)};
}

inline Report report_of(std::vector<Result> results) {
  sort_results(results);
  return {.environment = {"x86_64", "builtin", "llvmpipe", "Mesa 22.3.6", "GCC 12.2",
                          std::numeric_limits<uint64_t>::max(), "0.1.0"},
          .counters = {{"submits", 7}},
          .rules = {{"default/all", "what Vulkan grants"}},
          .seconds = 1.5,
          .results = std::move(results)};
}

/// One result of each status.
inline Report mixed_report() {
  std::vector<Result> results = {passing("exp/pass"), failing("sum/fail")};
  for (const Status status : kStatuses) {
    if (status == Status::Pass || status == Status::Fail) continue;
    results.push_back(with_status(fmt::format("exp/{}", name_of(status)), status));
  }
  return report_of(std::move(results));
}

inline Report hostile_report() {
  Report report = report_of({failing(kHostile, kHostile),
                             with_status("skipped" + kHostile, Status::Unsupported, kHostile)});
  report.environment = {kHostile, kHostile, kHostile, kHostile, kHostile, 1, kHostile};
  report.rules = {{kHostile, kHostile}};
  return report;
}

/// An empty folder that lasts as long as this object.
struct ScratchFolder {
  const std::filesystem::path path =
      std::filesystem::path(testing::TempDir()) / fmt::format("opgauge-reports-{}", getpid());

  ScratchFolder() { std::filesystem::create_directories(path); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

}  // namespace opgauge::samples
