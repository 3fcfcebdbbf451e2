#include "harness/command_line.h"

#include <csignal>

#include <CLI/CLI.hpp>

#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/fuzz/fuzz.h"
#include "harness/option_groups.h"
#include "harness/shrink/shrink.h"

namespace opgauge {
namespace {

constexpr int kBadUsageOrFile = 2;
constexpr int kNoUsableDevice = 3;

constexpr const char* kExamples = R"(Examples:
  opgauge run                                   judge the bundled suite
  opgauge run --op _softmax --dtype float16     ... or a part of it
  opgauge run my-cases/ --delegate executorch   your cases, through ExecuTorch
  opgauge export --tag smoke --out exported     write cases for another machine
  opgauge run exported --delegate files         judge what that machine computed
  opgauge diff before/ after/                   compare two reports

Exit status: 0 all is well; 1 a case failed, crashed or timed out, a known failure now passes, or
no case was judged; 2 bad usage or a bad file; 3 no usable device.)";

/// Declares the commands and their options, and runs the one that was named.
class CommandLine {
 public:
  explicit CommandLine(ProgramInfo program) : program_(std::move(program)) {
    app_.set_version_flag("--version", "opgauge " + opgauge_version());
    app_.footer(kExamples);
    app_.require_subcommand(1);
    add_judging_commands();
    add_measuring_commands();
    add_diagnosing_commands();
    add_fuzz_command();
    add_mutate_command();
    add_listing_commands();
    add_report_commands();
  }

  int run(int argc, char** argv) {
    sweep_.command_line.assign(argv, argv + argc);
    try {
      reject_unknown_command(argc > 1 ? argv[1] : "-");
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kBadUsageOrFile;
    }
    return actions_.at(app_.get_subcommands().front()->get_name())();
  }

 private:
  CLI::App& add_command(const std::string& name, const std::string& purpose,
                        std::function<int()> action) {
    actions_[name] = std::move(action);
    return *app_.add_subcommand(name, purpose);
  }

  void reject_unknown_command(const std::string& name) const {
    if (name.starts_with('-') || actions_.contains(name)) return;
    std::vector<std::string> names;
    for (const auto& [known, action] : actions_) names.push_back(known);
    throw InputError(unknown_name("command", name, names));
  }

  RunConfig config() const { return make_config(options_, program_); }

  /// For a command that runs no delegate, whichever the project file names.
  RunConfig config_without_delegate() {
    options_.delegate = program_.delegate.name;
    return config();
  }

  void add_judging_commands() {
    CLI::App& run = add_command("run", "Judge cases through a delegate", [this] {
      return run_command(config(), options_.known_failures_to_update);
    });
    add_selection(run, options_);
    add_delegate(run, options_);
    add_known_failures(run, options_);
    add_generation(run, options_);
    add_out(run, options_, "For the reports; by default opgauge-report");
    run.add_option("--update-known-failures", options_.known_failures_to_update,
                   "Make this file agree with the run")
        ->type_name("FILE");
    run.add_option("--repeat", options_.repeat, "Run each case N times and compare the bits")
        ->check(CLI::Range(1, 1'000'000));

    add_selection(add_command("validate", "Check cases and run the reference, without Vulkan",
                              [this] { return validate_command(config_without_delegate()); }),
                  options_);

    CLI::App& to_files = add_command("export", "Write each case as a file with its tensors",
                                     [this] { return export_command(config_without_delegate()); });
    add_selection(to_files, options_);
    add_generation(to_files, options_);
    add_out(to_files, options_, "For NAME.json and NAME.safetensors")->required();
  }

  void add_measuring_commands() {
    CLI::App& calibrate =
        add_command("calibrate", "Measure errors over many seeds, and propose tolerance rules",
                    [this] { return calibrate_command(config(), calibrate_); });
    add_selection(calibrate, options_);
    add_delegate(calibrate, options_);
    add_known_failures(calibrate, options_);
    calibrate.add_option("--seeds", calibrate_.seeds, "How many, from --seed on; by default 8")
        ->check(CLI::Range(1, 1'000'000));
    calibrate
        .add_option("--file", calibrate_.file,
                    "The rules to change; by default this architecture's")
        ->type_name("FILE");
    calibrate.add_flag("--write", calibrate_.write, "Write the proposal to that file");

    CLI::App& sweep = add_command("sweep", "Try a unary op on every value of a dtype",
                                  [this] { return sweep_command(config(), sweep_); });
    sweep.add_option("OP,--op", sweep_.op, "Such as aten.exp.default or exp")->required();
    sweep.add_option("--dtype", sweep_.dtype, "float16, the default, or float32")->type_name("T");
    sweep.add_option("--layout", sweep_.layout, "By default buffer")->type_name("L");
    add_repeatable(sweep, "--arg", sweep_.arguments, "NAME=VALUE", "Another argument of the op");
    add_common(sweep, options_);
    add_delegate(sweep, options_);
    add_out(sweep, options_, "For the reports; by default opgauge-report");
  }

  CLI::App& add_one_case_command(const std::string& name, const std::string& purpose,
                                 std::function<int()> action) {
    CLI::App& command = add_command(name, purpose, std::move(action));
    command.add_option("ID", id_, "As `list` or a report gives it")->required();
    add_paths(command, options_);
    add_common(command, options_);
    add_delegate(command, options_);
    add_generation(command, options_);
    return command;
  }

  void add_diagnosing_commands() {
    add_one_case_command("explain", "Say which side is off, where, and why",
                         [this] { return explain_command(config(), id_); });

    CLI::App& shrink = add_one_case_command(
        "shrink", "Write the smallest case that still fails",
        [this] { return shrink_command(config(), id_, shrunk_file_, shrink_seconds_); });
    shrink.add_option("--out", shrunk_file_, "By default shrunk.json")->type_name("FILE");
    shrink.add_option("--seconds", shrink_seconds_, "Stop searching after this; by default 60")
        ->check(CLI::Range(0.0, kLongestTimeoutSeconds).description(""));
  }

  void add_fuzz_command() {
    CLI::App& fuzz = add_command("fuzz", "Judge random cases, and shrink those that fail", [this] {
      if (options_.out.empty()) options_.out = "opgauge-fuzz";
      return fuzz_command(config(), fuzz_budget_, options_.paths);
    });
    add_paths(fuzz, options_);
    add_kinds(fuzz, options_);
    add_common(fuzz, options_);
    add_delegate(fuzz, options_);
    add_out(fuzz, options_, "For the shrunk cases; by default opgauge-fuzz");
    CLI::Option* seconds =
        fuzz.add_option("--seconds", fuzz_budget_.seconds, "Draw for so long; by default 60")
            ->check(CLI::Range(0.0, kLongestTimeoutSeconds).description(""));
    fuzz.add_option("--cases", fuzz_budget_.cases, "Draw so many instead")
        ->check(CLI::Range(1, 1'000'000'000).description(""))
        ->excludes(seconds);
    fuzz.add_option("--first", fuzz_budget_.first_number, "The number of each op's first case")
        ->check(CLI::Range(0, 1'000'000'000).description(""));
  }

  void add_mutate_command() {
    CLI::App& mutate =
        add_command("mutate", "Plant faults in the built-in kernels, and count those caught",
                    [this] { return mutate_command(config_without_delegate(), mutants_); });
    add_selection(mutate, options_);
    add_delegate(mutate, options_);
    mutate.remove_option(mutate.get_option("--delegate"));
    add_out(mutate, options_, "For mutants.json; by default opgauge-report");
    add_repeatable(mutate, "--mutant", mutants_.patterns, "GLOB", "A name, family or kind");
    mutate.add_option("--sample", mutants_.sample, "Only so many, chosen by the seed")
        ->check(CLI::Range(1, 1'000'000).description(""));
    mutate.add_flag("--list", mutants_.only_list, "Print the mutants instead");
  }

  void add_listing_commands() {
    add_selection(add_command("list", "Print case ids",
                              [this] { return list_command(config_without_delegate()); }),
                  options_);
    CLI::App& ops = add_command("ops", "Print the operators, with their coverage", [this] {
      return ops_command(config_without_delegate(), prints_schemas_);
    });
    add_selection(ops, options_);
    ops.add_flag("--schemas", prints_schemas_, "Print their arguments instead");
    add_command("devices", "Print the Vulkan devices", devices_command);
  }

  void add_report_commands() {
    CLI::App& merge = add_command("merge", "Join the reports of shards", [this] {
      return merge_command({reports_.begin(), reports_.end()}, config_without_delegate().out);
    });
    merge.add_option("REPORT", reports_, "Each shard's report.json or folder")->required();
    add_out(merge, options_, "For the joined reports; by default opgauge-report");

    add_command("diff", "Compare two reports; exits with 1 on a regression",
                [this] { return diff_command(reports_[0], reports_[1]); })
        .add_option("REPORT", reports_, "The report.json or folder before, then after")
        ->required()
        ->expected(2);
  }

  ProgramInfo program_;
  CLI::App app_{"Checks that a Vulkan delegate computes each operator as accurately as it should.",
                "opgauge"};
  std::map<std::string, std::function<int()>> actions_;
  Options options_;

  // What only one command takes.
  CalibrateOptions calibrate_;
  SweepOptions sweep_;
  Options::Words reports_;
  bool prints_schemas_ = false;
  FuzzBudget fuzz_budget_;
  MutantChoice mutants_;
  std::string id_;
  std::string shrunk_file_ = "shrunk.json";
  double shrink_seconds_ = kDefaultShrinkSeconds;
};

int complain(const std::exception& error, int status) {
  std::fflush(stdout);
  fmt::print(stderr, "opgauge: {}\n", error.what());
  return status;
}

}  // namespace

int run_command_line(int argc, char** argv, const DelegateFactory& delegate,
                     const char* data_folder) {
  // A limit on file size then fails the write, as a full disk does, instead of ending the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    try {
      return CommandLine({argv[0], delegate, find_data_folder(data_folder)}).run(argc, argv);
    } catch (const OtherProgram& other) {
      hand_over(other, argv);
    }
  } catch (const NoDevice& error) {
    return complain(error, kNoUsableDevice);
  } catch (const std::bad_alloc&) {
    return complain(InputError("out of memory; the cases are too large for this machine"),
                    kBadUsageOrFile);
  } catch (const std::exception& error) {
    return complain(error, kBadUsageOrFile);
  }
}

}  // namespace opgauge
