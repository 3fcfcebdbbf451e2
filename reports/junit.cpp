// Writes junit.xml: a suite for each operator, and a test case for each result.
#include <map>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "reports/console.h"
#include "reports/formats.h"
#include "reports/tally.h"
#include "reports/text.h"

namespace opgauge {
namespace {

void set_text(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = printable(text).c_str();
}

void set_time(pugi::xml_node node, double seconds) {
  node.append_attribute("time") = fmt::format("{:.6f}", seconds).c_str();
}

/// JUnit tells a test that gave a wrong answer from one that gave none.
const char* junit_element(Status status) {
  if (status == Status::Crash || status == Status::Timeout) return "error";
  return fails_the_run(status) ? "failure" : "skipped";
}

void set_counts(pugi::xml_node node, const Tally& tally) {
  const size_t errors = tally[Status::Crash] + tally[Status::Timeout];
  node.append_attribute("tests") = tally.total();
  node.append_attribute("failures") = tally.failed() - errors;
  node.append_attribute("errors") = errors;
  node.append_attribute("skipped") = tally.skipped();
}

void append_test_case(pugi::xml_node suite, const Result& result, const Report& report) {
  pugi::xml_node test = suite.append_child("testcase");
  set_text(test, "name", result.id);
  test.append_attribute("classname") = suite.attribute("name").value();
  set_time(test, result.seconds);
  if (result.status == Status::Pass) return;

  pugi::xml_node outcome = test.append_child(junit_element(result.status));
  set_text(outcome, "message", result.message);
  if (!fails_the_run(result.status)) return;
  set_text(outcome, "type", name_of(result.status));
  outcome.text() = describe(result, report).c_str();
}

void append_suite(pugi::xml_node root, const std::vector<const Result*>& results,
                  const Report& report) {
  pugi::xml_node suite = root.append_child("testsuite");
  set_text(suite, "name", results.front()->op);
  Tally tally;
  double seconds = 0;
  for (const Result* result : results) {
    tally.add(result->status);
    seconds += result->seconds;
    append_test_case(suite, *result, report);
  }
  set_counts(suite, tally);
  set_time(suite, seconds);
}

/// JUnit has no mark for an interrupted run, which would otherwise look like one that passed.
Result interruption() {
  return {.id = "the whole run",
          .op = "opgauge",
          .status = Status::Crash,
          .message = "the run was interrupted, so this report is partial"};
}

}  // namespace

std::string format_junit(const Report& report) {
  std::map<std::string_view, std::vector<const Result*>> by_op;
  for (const Result& result : report.results) by_op[result.op].push_back(&result);
  Tally tally(report);
  const Result interrupted = interruption();
  if (report.partial) {
    by_op[interrupted.op].push_back(&interrupted);
    tally.add(interrupted.status);
  }

  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set_text(root, "name", "opgauge: " + describe(report.environment));
  set_counts(root, tally);
  set_time(root, report.seconds);
  for (const auto& [op, results] : by_op) append_suite(root, results, report);

  std::ostringstream stream;
  document.save(stream, " ");
  return std::move(stream).str();
}

}  // namespace opgauge
