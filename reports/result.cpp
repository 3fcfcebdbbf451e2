#include "reports/result.h"

#include <array>

namespace opgauge {

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 8> kNames = {
      "pass",    "fail",          "unsupported",     "crash",
      "timeout", "known_failure", "unexpected_pass", "flaky"};
  return kNames[static_cast<size_t>(status)];
}

bool fails_the_run(Status status) {
  return status != Status::Pass && status != Status::Unsupported && status != Status::KnownFailure;
}

bool is_judged(Status status) { return status != Status::Unsupported; }

}  // namespace opgauge
