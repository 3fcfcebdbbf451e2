#include "harness/shrink/shrink.h"

#include <fmt/format.h>

#include "cases/case_reader.h"
#include "cases/case_writer.h"
#include "cases/error.h"
#include "harness/binding.h"
#include "harness/edits/case_edits.h"
#include "harness/runner/isolated_delegate.h"
#include "reports/text.h"

namespace opgauge {
namespace {

/// The failure as a case that can be edited and written. Only what is resized stays generated, and
/// of a generation only the first step that fails is kept.
FailingCase starting_point(const FailingCase& whole, const Bench& bench) {
  const Case& bound = whole.source;
  Script script(bound, bench.config);
  for (size_t step = 0; bound.generation && step < script.size(); ++step) {
    Case single = run_as_case(script, step);
    Result result = bench.judge(single);
    if (fails_the_same_way(whole.result, result)) return {std::move(single), std::move(result)};
  }
  require(!bound.generation,
          "each step of {} is right in a graph that is built for it, so it needs the whole "
          "generation to fail; lower --max-new-tokens to shorten that",
          whole.result.id);
  Case fixed = run_as_case(script, 0);
  for (size_t input = 0; input < bound.inputs.size(); ++input) {
    if (!bound.inputs[input].later_shapes.empty()) fixed.inputs[input] = bound.inputs[input];
  }
  return {std::move(fixed), whole.result};
}

void run_passes(Search& search) {
  const auto until_stuck = [&](std::initializer_list<void (*)(Search&)> passes) {
    for (size_t before = 0; before != search.accepted().size();) {
      before = search.accepted().size();
      for (const auto pass : passes) pass(search);
    }
  };
  until_stuck({shrink_runs, shrink_nodes, shrink_sizes, shrink_ranks, shrink_arguments});

  // Values come last: once they are plain, a smaller shape is less likely to show the fault.
  for (const auto pass : {shrink_by_chance, shrink_values}) {
    const size_t before = search.accepted().size();
    pass(search);
    if (search.accepted().size() > before) until_stuck({shrink_sizes, shrink_ranks});
  }
}

class Shrinker {
 public:
  Shrinker(const RunConfig& config, const std::vector<ToleranceRule>& rules,
           std::filesystem::path file)
      : config_(config),
        delegate_(config),
        bench_{config, delegate_, rules},
        file_(std::move(file)) {}

  Shrunk shrink(Case bound, double seconds) {
    // `expected` is held against the reference, not against the delegate.
    bound.expected.clear();
    whole_ = {bound, bench_.judge(bound)};
    shrunk_.smallest = whole_;
    if (!fails_the_run(whole_.result.status)) return shrunk_;

    // A trial may fail only by what an earlier one left in the process. If the search was misled
    // so, it starts over, slowly, with a new process for each trial.
    const Search::Deadline deadline =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    const FailingCase start = starting_point(whole_, bench_);
    if (!search(Search(bench_, start, deadline, [] {})) && !shrunk_.ran_out_of_time) {
      search(Search(bench_, start, deadline, [this] { delegate_.forget(); }));
    }
    return shrunk_;
  }

 private:
  /// Leaves in the file the smallest case that fails again; true if that is the search's best.
  bool search(Search&& state) {
    run_passes(state);
    shrunk_ = {whole_, shrunk_.trials + state.trials(), state.is_out_of_time()};
    for (size_t i = state.accepted().size(); i-- > 0;) {
      const FailingCase& each = state.accepted()[i];
      Case read = write_and_read(each);
      delegate_.forget();
      Result result = bench_.judge(read);
      if (!fails_the_same_way(whole_.result, result)) continue;
      shrunk_.smallest = {std::move(read), std::move(result)};
      shrunk_.failed_again = true;
      return &each == &state.accepted().back();
    }
    return false;
  }

  /// The case as `run` will read it.
  Case write_and_read(const FailingCase& failing) const {
    const Case& bound = failing.source;
    const DeviceInfo device = delegate_.device();
    write_case_file(
        file_,
        {.name = "smallest",
         .description = fmt::format("Shrunk from {}, seed {}. With the delegate {} on {} ({}): {}",
                                    whole_.result.id, config_.seed, config_.delegate.name,
                                    device.name, device.driver, failing.result.message),
         .dtype = bound.dtype,
         .layout = bound.layouts.front(),
         .graph = bound.graph,
         .inputs = bound.all_inputs(config_.seed),
         .sources = bound.inputs},
        TensorPlacement::Inline);
    Case read = read_case_file(file_).front();
    bind_case(read, config_.seed);
    return read;
  }

  const RunConfig& config_;
  IsolatedDelegate delegate_;
  Bench bench_;
  std::filesystem::path file_;
  FailingCase whole_;
  Shrunk shrunk_;
};

}  // namespace

void require_computing_delegate(const RunConfig& config) {
  require(config.delegate.name != "files",
          "the files delegate has no results for new cases; use one that computes them");
}

Shrunk shrink_to_file(const Case& bound, const RunConfig& config,
                      const std::vector<ToleranceRule>& rules, const std::filesystem::path& file,
                      double seconds) {
  require_computing_delegate(config);
  return Shrinker(config, rules, file).shrink(bound, seconds);
}

std::string describe_size(const Case& bound) {
  const Graph& graph = bound.graph;
  std::vector<std::string> types;
  for (const TensorSource& source : bound.inputs) types.push_back(describe(source.type));
  return fmt::format(
      "{}({}){}", graph.nodes.size() == 1 ? graph.nodes[0].op : counted(graph.nodes.size(), "node"),
      one_line(fmt::to_string(fmt::join(types, ", "))),
      bound.run_count() == 1 ? "" : fmt::format(" in {} runs", bound.run_count()));
}

}  // namespace opgauge
