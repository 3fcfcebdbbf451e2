#include "harness/fuzz/fuzz.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include "harness/case_cost.h"
#include "harness/fuzz/corpus.h"
#include "harness/parallel.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/scheduler.h"

namespace opgauge {
namespace {

// Workers start anew for each round, and compile their pipelines again, so rounds are large.
// Drawing is quick, and what a round has no time for is dropped.
constexpr size_t kLargestRound = 50'000;
constexpr double kShareOfTimeToDraw = 0.05;
constexpr uint64_t kCasesDrawnAtOnce = 256;

Suite cases_to_start_from(RunConfig config) {
  config.selection = {.paths = config.selection.paths, .ops = config.selection.ops};
  return load_nonempty_suite(config);
}

class Campaign {
 public:
  Campaign(const RunConfig& config, const std::vector<ToleranceRule>& rules,
           const FuzzBudget& budget)
      : config_(config), rules_(rules), budget_(budget), corpus_(cases_to_start_from(config)) {}

  FuzzOutcome run() {
    do {
      run_round();
    } while (interrupting_signal() == 0 &&
             (budget_.cases ? turns_ < *budget_.cases : seconds_left() > 0));
    outcome_.ops = ops_run_.size();
    std::ranges::sort(outcome_.findings, {},
                      [](const FuzzFinding& finding) { return finding.example.result.id; });
    return std::move(outcome_);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    size_t position;
    uint64_t number;
    bool has_run = false;
  };

  double seconds_left() const {
    return budget_.seconds - std::chrono::duration<double>(Clock::now() - start_).count();
  }

  uint64_t number_of(uint64_t turn) const {
    return budget_.first_number + turn / corpus_.ops().size();
  }

  void draw_some(Suite& round, std::map<std::string, Entry>& by_name) {
    std::vector<std::optional<Case>> drawn(
        budget_.cases ? std::min(kCasesDrawnAtOnce, *budget_.cases - turns_) : kCasesDrawnAtOnce);
    parallel_for(drawn.size(), config_.jobs, [&](size_t i) {
      const std::vector<std::string>& ops = corpus_.ops();
      drawn[i] = corpus_.draw(ops[(turns_ + i) % ops.size()], config_.seed, number_of(turns_ + i));
    });
    for (std::optional<Case>& each : drawn) {
      const uint64_t number = number_of(turns_++);
      if (!each || !select(*each)) continue;
      by_name[each->name] = {round.cases.size(), number};
      round.cases.push_back(std::move(*each));
    }
  }

  void run_round() {
    Suite round;
    std::map<std::string, Entry> by_name;
    const double left_after_drawing = seconds_left() * (1 - kShareOfTimeToDraw);
    do {
      draw_some(round, by_name);
    } while (interrupting_signal() == 0 && round.cases.size() < kLargestRound &&
             (budget_.cases ? turns_ < *budget_.cases : seconds_left() > left_after_drawing));

    const auto on_result = [&](Result result) {
      Entry& entry = by_name.at(result.id.substr(0, result.id.rfind('/')));
      outcome_.cases += std::exchange(entry.has_run, true) ? 0 : 1;
      ops_run_.insert(result.op);
      record(round.cases[entry.position], entry.number, std::move(result));
    };
    const auto has_enough = [&] {
      return !budget_.cases && outcome_.cases > 0 && seconds_left() <= 0;
    };
    run_in_workers(round, config_, rules_, {.on_result = on_result, .has_enough = has_enough});
  }

  bool select(Case& drawn) const {
    const Selection& selection = config_.selection;
    const auto is_left_out = [](const auto& wanted, auto value) {
      return !wanted.empty() && std::ranges::count(wanted, value) == 0;
    };
    std::erase_if(drawn.layouts,
                  [&](Layout layout) { return is_left_out(selection.layouts, layout); });
    return !is_left_out(selection.dtypes, drawn.dtype);
  }

  void record(const Case& drawn, uint64_t number, Result result) {
    ++(is_judged(result.status) ? outcome_.judged : outcome_.unsupported);
    if (!fails_the_run(result.status)) return;
    auto finding = std::ranges::find_if(outcome_.findings, [&](const FuzzFinding& known) {
      const Result& other = known.example.result;
      return other.op == result.op && other.dtype == result.dtype &&
             fails_the_same_way(other, result);
    });
    if (finding == outcome_.findings.end()) finding = outcome_.findings.emplace(finding);

    // Results come in no fixed order, so ties are broken by id.
    FailingCase& example = finding->example;
    if (finding->count++ > 0 && std::pair(element_total(example.source.graph), example.result.id) <
                                    std::pair(element_total(drawn.graph), result.id)) {
      return;
    }
    example = {drawn, std::move(result)};
    example.source.layouts = {example.result.layout};
    finding->number = number;
  }

  const RunConfig& config_;
  const std::vector<ToleranceRule>& rules_;
  FuzzBudget budget_;
  Corpus corpus_;
  Clock::time_point start_ = Clock::now();
  uint64_t turns_ = 0;
  std::set<std::string> ops_run_;
  FuzzOutcome outcome_;
};

}  // namespace

FuzzOutcome fuzz(const RunConfig& config, const std::vector<ToleranceRule>& rules,
                 const FuzzBudget& budget) {
  return Campaign(config, rules, budget).run();
}

}  // namespace opgauge
