#include "harness/measure/calibration.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "cases/error.h"
#include "harness/pattern.h"

namespace opgauge {
namespace {

constexpr std::string_view kMeasuredPrefix = "measured/";
constexpr double kLeastScale = 0x1p-10;

/// Fewer cases than this are too little evidence to tighten on.
constexpr size_t kFewestCasesToTighten = 100;

struct Evidence {
  size_t cases = 0;
  double bound_used = 0;
  std::string worst_case;
  bool fails_by_default = false;
  std::optional<Result> wrong;
};

using OpAndDType = std::pair<std::string, DType>;

/// The same standards with every scale at `scale`.
Standards with_scale(Standards standards, double scale) {
  for (ToleranceRule& rule : standards.rules) rule.scale = scale;
  return standards;
}

Suite part_of(Suite suite, const std::function<bool(const Case&, Layout)>& wanted) {
  suite.keep_only(wanted);
  return suite;
}

std::set<std::string> distinct_ids(const Suite& suite) {
  const std::vector<std::string> ids = suite.ids();
  return {ids.begin(), ids.end()};
}

Suite single_op_cases(const RunConfig& config) {
  Suite suite =
      part_of(load_suite(config), [](const Case& each, Layout) { return !each.written_as_graph; });
  require(!suite.cases.empty(), "no single-op case matches the selection");
  return suite;
}

class Calibrator {
 public:
  explicit Calibrator(const RunConfig& config) : standards_(config) {}

  /// Runs at the default scale, and what fails there again at the widest that may be proposed.
  Report measure(const RunConfig& config) {
    const Suite suite = single_op_cases(config);
    Report report = run_suite(suite, config, with_scale(standards_, 1));
    std::set<std::string> failed;
    for (const Result& result : report.results) {
      if (result.status == Status::Pass || result.status == Status::UnexpectedPass)
        record(result, 1, config.seed);
      if (failure_kind_of(result)) failed.insert(result.id);
    }
    const Suite again = part_of(
        suite, [&](const Case& each, Layout layout) { return failed.contains(each.id(layout)); });
    for (const Result& result :
         run_suite(again, config, with_scale(standards_, kMostWidening)).results) {
      Evidence& evidence = record(result, kMostWidening, config.seed);
      evidence.fails_by_default = true;
      if (failure_kind_of(result) && !evidence.wrong) evidence.wrong = result;
    }
    return report;
  }

  Calibration conclude(const RunConfig& config, const Environment& environment, int seeds) const {
    Calibration calibration{environment};
    for (const auto& [key, evidence] : evidence_) {
      calibration.judged += evidence.cases;
      if (evidence.wrong) {
        calibration.refused.push_back(*evidence.wrong);
      } else if (const auto scale = scale_for(evidence, key.second)) {
        calibration.proposed.push_back(rule_for(key, evidence, *scale, environment, seeds));
      }
    }
    std::vector<ToleranceRule> loosening;
    for (const ToleranceRule& rule : standards_.rules) {
      if (!rule.scope.covers(platform_of(environment))) continue;
      if (is_measured(rule)) {
        const auto evidence = evidence_.find({rule.ops[0], rule.dtypes[0]});
        if (evidence != evidence_.end() && !evidence->second.wrong)
          calibration.superseded.push_back(rule);
      } else if (loosens(rule)) {
        loosening.push_back(rule);
      }
    }
    calibration.needless = needless_of(std::move(loosening), config);
    return calibration;
  }

 private:
  Evidence& record(const Result& result, double scale, uint64_t seed) {
    Evidence& evidence = evidence_[{result.op, result.dtype}];
    ++evidence.cases;
    if (result.bound_used * scale > evidence.bound_used) {
      evidence.bound_used = result.bound_used * scale;
      evidence.worst_case = fmt::format("{}, seed {}", result.id, seed);
    }
    return evidence;
  }

  static std::optional<double> scale_for(const Evidence& evidence, DType dtype) {
    if (evidence.bound_used == 0) return std::nullopt;
    const double scale = std::max(
        std::exp2(std::ceil(std::log2(kCalibrationMargin * evidence.bound_used))), kLeastScale);
    if (evidence.fails_by_default) return std::clamp(scale, 2.0, kMostWidening);

    // Rounding to float16 hides most of an error, so those cases say too little to tighten on.
    const bool can_tighten = dtype == DType::Float32 && evidence.cases >= kFewestCasesToTighten;
    return can_tighten && scale < 1 ? std::optional(scale) : std::nullopt;
  }

  static ToleranceRule rule_for(const OpAndDType& key, const Evidence& evidence, double scale,
                                const Environment& environment, int seeds) {
    const auto& [op, dtype] = key;
    return {
        .name = fmt::format("{}{}/{}/{}/{}/{}", kMeasuredPrefix, environment.arch,
                            environment.delegate, environment.driver, op, name_of(dtype)),
        .reason = fmt::format("Measured: at most {:.2g} of the default bound in {} cases over {} "
                              "seeds, at {}. Margin {:g}.",
                              evidence.bound_used, evidence.cases, seeds, evidence.worst_case,
                              kCalibrationMargin),
        .scope = {{environment.arch},
                  {literal_pattern(environment.delegate)},
                  {literal_pattern(environment.driver)}},
        .ops = {op},
        .dtypes = {dtype},
        .scale = scale};
  }

  static bool is_measured(const ToleranceRule& rule) {
    return rule.name.starts_with(kMeasuredPrefix) && rule.ops.size() == 1 &&
           rule.dtypes.size() == 1;
  }

  static bool loosens(const ToleranceRule& rule) {
    return rule.scale.value_or(1) > 1 || rule.float16_arithmetic.value_or(false) ||
           rule.saturates_float16.value_or(false);
  }

  std::vector<ToleranceRule> needless_of(std::vector<ToleranceRule> rules,
                                         const RunConfig& config) const {
    if (rules.empty()) return rules;
    const Suite selected = load_suite(config);
    const Suite all = load_all_cases(config);
    std::erase_if(rules, [&](const ToleranceRule& rule) {
      return !is_needless(rule, selected, all, config);
    });
    return rules;
  }

  /// Runs the rule's cases once more, without it. Nothing can be said if some are not selected.
  bool is_needless(const ToleranceRule& rule, const Suite& selected, const Suite& all,
                   const RunConfig& config) const {
    const auto is_covered = [&](const Case& each, Layout layout) {
      return !each.written_as_graph && rule.covers(each.op(), each.dtype, layout);
    };
    const Suite covered = part_of(selected, is_covered);
    if (distinct_ids(covered) != distinct_ids(part_of(all, is_covered))) return false;
    Standards without = standards_;
    std::erase_if(without.rules,
                  [&](const ToleranceRule& other) { return other.name == rule.name; });
    return exit_status_of(run_suite(covered, config, without)) == 0;
  }

  Standards standards_;
  std::map<OpAndDType, Evidence> evidence_;
};

}  // namespace

Calibration calibrate(const RunConfig& config, int seeds,
                      const std::function<void(const Report&)>& after_each_seed) {
  Calibrator calibrator(config);
  Environment environment;
  for (RunConfig seeded = config; seeded.seed - config.seed < static_cast<uint64_t>(seeds);
       ++seeded.seed) {
    const Report report = calibrator.measure(seeded);
    environment = report.environment;
    after_each_seed(report);
  }
  return calibrator.conclude(config, environment, seeds);
}

}  // namespace opgauge
