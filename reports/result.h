// What became of one case. The harness fills these records; the writers beside this file show them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cases/layout.h"
#include "cases/tensor.h"

namespace opgauge {

enum class Status : uint8_t {
  Pass,
  Fail,
  Unsupported,
  Crash,
  Timeout,
  KnownFailure,
  UnexpectedPass,
  Flaky
};

inline constexpr std::array kStatuses = {
    Status::Pass,    Status::Fail,         Status::Unsupported,    Status::Crash,
    Status::Timeout, Status::KnownFailure, Status::UnexpectedPass, Status::Flaky};

/// As in report.json: `pass`, `known_failure` and so on.
std::string_view name_of(Status status);

/// Whether a result with this status makes the run exit with 1.
bool fails_the_run(Status status);

/// Whether the delegate was put to the test, which is so for all but `unsupported`.
bool is_judged(Status status);

struct WrongElement {
  Shape index;

  /// The input elements behind it, by name, where the op is pointwise.
  std::vector<std::pair<std::string, double>> inputs;

  /// As text, so that an int64 keeps all its digits.
  std::string actual;
  std::string reference;
  std::string float64;

  /// In units of the output dtype's spacing at the reference value; for integers, the difference.
  double error_ulp = 0;
  double allowed_ulp = 0;
};

/// Where the errors lie: the output as rows of its last dim, cut into at most 48 by 48 cells.
struct ErrorMap {
  int64_t rows = 0;
  int64_t columns = 0;

  /// Row-major; the worst error ratio in each cell. Reports keep two digits of it.
  std::vector<float> cells;
};

/// The output of a case that is furthest off.
struct WrongOutput {
  size_t position = 0;
  TensorType type;
  int64_t wrong_count = 0;
  std::vector<WrongElement> worst;
  ErrorMap map;

  /// Counts of elements by error ratio: 0, then up to 1/64, 1/16, 1/4, 1, 4, 16, 256, 65536, and
  /// past that.
  std::vector<int64_t> histogram;
};

/// One node of a graph case.
struct NodeError {
  /// The name of the node's first output.
  std::string name;
  std::string op;

  /// The node alone, on the inputs that the delegate gave it; above 1, the node is at fault.
  double error_ratio = 0;

  /// Each side's distance from the float64 graph at this node, as RMS error over RMS value.
  double delegate_drift = 0;
  double reference_drift = 0;
};

/// The inputs from `low` to `high` in a sweep.
struct RangeError {
  double low = 0;
  double high = 0;
  double worst_input = 0;
  double error_ratio = 0;
  double max_ulp = 0;
};

/// What only some results have: failures, graphs and sweeps.
struct Details {
  /// A few words that are the same for failures of one sort, such as `unwritten elements`.
  std::string likely_cause;

  /// The command that runs this case again, quoted for a POSIX shell.
  std::string replay;
  std::optional<WrongOutput> output;
  std::vector<NodeError> nodes;
  std::vector<RangeError> ranges;

  /// What a generation gave out.
  std::vector<int64_t> tokens;
};

/// The rule of a result whose case has an `expected` that the reference disagrees with. The values
/// are then the file's, not the delegate's.
inline constexpr std::string_view kRuleOfExpected = "expected";

struct Result {
  std::string id;
  std::string op;
  DType dtype = DType::Float32;
  Layout layout = Layout::Buffer;
  Status status = Status::Pass;

  /// Why, for every status but `pass`.
  std::string message;

  /// The worst error over what was allowed; above 1 fails. It is infinite where nothing was
  /// allowed, as is `max_ulp` for a NaN in place of a number.
  std::optional<double> error_ratio;
  std::optional<double> max_ulp;

  /// The largest share of the op's own bound, as its rule scales it, that an error took beyond
  /// storage rounding. `calibrate` proposes rules from this.
  double bound_used = 0;

  /// The row-major position of the element with the worst ratio, in its output.
  int64_t worst_element = 0;

  /// The name of the tolerance rule that applied; the report holds its reason.
  std::string rule;

  /// Set where the expected output says too little, such as all zeros.
  std::string warning;
  double seconds = 0;
  std::shared_ptr<const Details> details;
};

}  // namespace opgauge
