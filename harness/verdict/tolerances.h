// Tolerance rules: data that scales the reference's bounds, or declares a property of a platform.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "harness/scope.h"
#include "harness/verdict/tolerance.h"

namespace opgauge {

struct ToleranceRule {
  std::string name;
  std::string reason;
  Origin origin;

  Scope scope;

  /// Patterns. An empty list matches everything, as do the two below.
  std::vector<std::string> ops;
  std::vector<DType> dtypes;
  std::vector<Layout> layouts;

  std::optional<double> scale;
  std::optional<bool> float16_arithmetic;
  std::optional<bool> flushes_float32_subnormals;
  std::optional<bool> flushes_float16_subnormals;
  std::optional<bool> saturates_float16;

  bool covers(const std::string& op, DType dtype, Layout layout) const;
};

/// From the least specific to the most. Rejects a bad file.
std::vector<ToleranceRule> read_tolerance_rules(const Paths& paths);

/// The rules as they apply on one platform.
class Tolerances {
 public:
  Tolerances(const std::vector<ToleranceRule>& rules, const Platform& platform);

  /// Each setting is that of the most specific rule that has it.
  const Tolerance& of(const std::string& op, DType dtype, Layout layout);

 private:
  std::vector<ToleranceRule> rules_;
  std::map<std::tuple<std::string, DType, Layout>, Tolerance> resolved_;
};

}  // namespace opgauge
