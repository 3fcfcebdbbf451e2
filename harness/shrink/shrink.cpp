#include "harness/shrink/shrink.h"

#include <ranges>

#include <fmt/format.h>

#include "cases/case_reader.h"
#include "cases/case_writer.h"
#include "cases/error.h"
#include "harness/binding.h"
#include "harness/runner/isolated_delegate.h"
#include "harness/shrink/case_edits.h"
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
  // Values come last: once they are plain, a smaller shape is less likely to show the fault.
  until_stuck({shrink_runs, shrink_nodes, shrink_sizes, shrink_ranks, shrink_arguments});
  const size_t before_values = search.accepted().size();
  shrink_values(search);
  if (search.accepted().size() > before_values) until_stuck({shrink_sizes, shrink_ranks});
}

/// The case as `run` will read it.
Case write_and_read(const Case& bound, const std::string& description, uint64_t seed,
                    const std::filesystem::path& file) {
  write_case_file(file,
                  {.name = "smallest",
                   .description = description,
                   .dtype = bound.dtype,
                   .layout = bound.layouts.front(),
                   .graph = bound.graph,
                   .inputs = bound.all_inputs(seed),
                   .sources = bound.inputs},
                  TensorPlacement::Inline);
  Case read = read_case_file(file).front();
  bind_case(read, seed);
  return read;
}

}  // namespace

void require_computing_delegate(const RunConfig& config) {
  require(config.delegate.name != "files",
          "the files delegate has no results for new cases; use one that computes them");
}

Shrunk shrink_to_file(const Case& bound, const RunConfig& config,
                      const std::vector<ToleranceRule>& rules, const std::filesystem::path& file,
                      double seconds) {
  require_computing_delegate(config);
  IsolatedDelegate delegate(config);
  const Bench bench = {config, delegate, rules};
  // `expected` is held against the reference, not against the delegate.
  FailingCase whole = {bound};
  whole.source.expected.clear();
  whole.result = bench.judge(whole.source);
  if (!fails_the_run(whole.result.status)) return {whole};

  Search search(bench, starting_point(whole, bench), std::chrono::duration<double>(seconds));
  run_passes(search);
  Shrunk shrunk = {whole, search.trials(), search.is_out_of_time()};

  // A trial may have failed only because of what an earlier one left in the process.
  for (const FailingCase& each : search.accepted() | std::views::reverse) {
    const std::string description =
        fmt::format("Shrunk from {}, seed {}. With the delegate {} on {} ({}): {}", whole.result.id,
                    config.seed, config.delegate.name, delegate.device().name,
                    delegate.device().driver, each.result.message);
    Case read = write_and_read(each.source, description, config.seed, file);
    delegate.forget();
    Result result = bench.judge(read);
    if (!fails_the_same_way(whole.result, result)) continue;
    shrunk.smallest = {std::move(read), std::move(result)};
    shrunk.failed_again = true;
    break;
  }
  return shrunk;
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
