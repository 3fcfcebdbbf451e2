#include "cases/files.h"
#include "harness/commands/commands.h"
#include "harness/mutate/score.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/run_suite.h"
#include "reports/console.h"
#include "reports/table.h"
#include "reports/text.h"

namespace opgauge {
namespace {

void list_mutants(const std::vector<mutate::Mutant>& mutants) {
  std::vector<TableRow> rows = {{"mutant", "family", "kind"}};
  for (const mutate::Mutant& mutant : mutants) {
    rows.push_back({mutant.name, std::string(mutant.family), std::string(mutant.kind)});
  }
  fmt::print("{}", format_table(rows));
}

}  // namespace

int mutate_command(RunConfig config, const MutantChoice& choice) {
  config.delegate = builtin_delegate();
  // A mutant may loop forever or read out of bounds, which can take a desktop's GPU down.
  if (config.device.empty()) config.device = "llvmpipe";

  const Suite suite = load_nonempty_suite(config);
  const mutate::CaseIndex index(suite);
  const std::vector<mutate::Mutant> mutants =
      mutate::select_mutants(index, choice.patterns, choice.sample, config.seed);
  if (choice.only_list) {
    list_mutants(mutants);
    return 0;
  }
  make_report_folder(config.out);
  const Environment environment = environment_of(config, IsolatedDelegate(config).device());

  catch_interrupts();
  show(stdout, fmt::format("{}; {}\n", counted(mutants.size(), "mutant"), describe(environment)));
  size_t done = 0;
  const auto scored = mutate::try_mutants(mutants, index, config, [&](const mutate::Scored& one) {
    show(stderr, fmt::format("[{}/{}] {} {}\n", ++done, mutants.size(), name_of(one.outcome.fate),
                             one.mutant.name));
  });
  const bool partial = scored.size() < mutants.size();
  show(stdout, mutate::describe(scored));
  if (partial) show(stdout, "The run was interrupted, so this score is partial.\n");
  const std::filesystem::path file = config.out / "mutants.json";
  replace_file(file, mutate::to_json(scored, environment, partial));
  show(stderr, fmt::format("Report: {}\n", file.string()));
  if (const auto status = exit_status_of_interrupt()) return *status;
  return mutate::score_of(scored).is_enough() ? 0 : 1;
}

}  // namespace opgauge
