#include "harness/command_line.h"

#include <csignal>

#include <CLI/CLI.hpp>

#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/fuzz/fuzz.h"
#include "harness/options.h"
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

  /// An option that may be given many times, and takes one word each time.
  static CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                                     Options::Words& words, const std::string& type,
                                     const std::string& purpose) {
    return command.add_option(name, words, purpose)->type_name(type)->allow_extra_args(false);
  }

  void add_paths(CLI::App& command) {
    command.add_option("PATH", options_.paths,
                       "Case files or folders; by default the bundled suite");
  }

  void add_kinds(CLI::App& command) {
    add_repeatable(command, "--op", options_.ops, "NAME", "Such as aten.add.Tensor, add or graph")
        ->delimiter(',');
    add_repeatable(command, "--dtype", options_.dtypes, "T", "Such as float16")->delimiter(',');
    add_repeatable(command, "--layout", options_.layouts, "L", "Such as buffer or channels_packed")
        ->delimiter(',');
  }

  void add_selection(CLI::App& command) {
    add_paths(command);
    add_kinds(command);
    add_repeatable(command, "--tag", options_.tags, "T", "Such as smoke, special or large")
        ->delimiter(',');
    add_repeatable(command, "--skip-tag", options_.excluded_tags, "T",
                   "Leave out cases with this tag")
        ->delimiter(',');
    add_repeatable(command, "--filter", options_.filters, "GLOB", "Ids that match this");
    command.add_option("--shard", options_.shard, "Part I of N, of about equal cost")
        ->type_name("I/N");
    add_common(command);
  }

  void add_common(CLI::App& command) {
    command.add_option("--seed", options_.seed, "Of the generated inputs; by default 0")
        ->type_name("N");
    command.add_option("-j,--jobs", options_.jobs, "Workers; by default one for each core")
        ->check(CLI::Range(1, 1024));
    command.add_option("--project", options_.project, "By default the nearest opgauge.json")
        ->type_name("FILE");
  }

  void add_delegate(CLI::App& command) {
    command
        .add_option("--delegate", options_.delegate, "builtin, executorch, ggml, files or your own")
        ->type_name("NAME");
    command.add_option("--device", options_.device, "An index from `devices`, or part of a name")
        ->type_name("DEVICE");
    command.add_option("--timeout", options_.timeout_seconds, "For one case; by default 60")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.001, kLongestTimeoutSeconds).description(""));
    add_repeatable(command, "--tolerances", options_.tolerances, "PATH", "More tolerance rules");
  }

  void add_generation(CLI::App& command) {
    GenerationOverrides::for_each(
        options_.generation,
        [&]<class T>(const std::string& name, const char* purpose, std::optional<T>& field) {
          CLI::Option* option = nullptr;
          if constexpr (std::is_same_v<T, bool>) {
            option = command.add_flag_function(
                fmt::format("--{0},!--no-{0}", name),
                [&field](int64_t count) { field = count > 0; }, purpose);
          } else {
            option = command.add_option("--" + name, field, purpose);
          }
          option->group("In place of a generation case's own config");
        });
  }

  void add_known_failures(CLI::App& command) {
    add_repeatable(command, "--known-failures", options_.known_failures, "PATH",
                   "More known failures");
    command.add_flag("--ignore-known-failures", options_.ignore_known_failures,
                     "Report every failure as one");
  }

  CLI::Option* add_out(CLI::App& command, const std::string& purpose) {
    return command.add_option("--out", options_.out, purpose)->type_name("DIR");
  }

  RunConfig config() const { return make_config(options_, program_); }

  /// For a command that runs no delegate, whichever the project file names.
  RunConfig config_without_delegate() {
    options_.delegate = program_.delegate.name;
    return config();
  }

  void add_judging_commands() {
    CLI::App& run = add_command("run", "Judge cases through a delegate",
                                [this] { return run_command(config(), file_); });
    add_selection(run);
    add_delegate(run);
    add_known_failures(run);
    add_generation(run);
    add_out(run, "For the reports; by default opgauge-report");
    run.add_option("--update-known-failures", file_, "Make this file agree with the run")
        ->type_name("FILE");
    run.add_option("--repeat", options_.repeat, "Run each case N times and compare the bits")
        ->check(CLI::Range(1, 1'000'000));

    add_selection(add_command("validate", "Check cases and run the reference, without Vulkan",
                              [this] { return validate_command(config_without_delegate()); }));

    CLI::App& to_files = add_command("export", "Write each case as a file with its tensors",
                                     [this] { return export_command(config_without_delegate()); });
    add_selection(to_files);
    add_generation(to_files);
    add_out(to_files, "For NAME.json and NAME.safetensors")->required();
  }

  void add_measuring_commands() {
    CLI::App& calibrate =
        add_command("calibrate", "Measure errors over many seeds, and propose tolerance rules",
                    [this] { return calibrate_command(config(), calibrate_); });
    add_selection(calibrate);
    add_delegate(calibrate);
    add_known_failures(calibrate);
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
    add_common(sweep);
    add_delegate(sweep);
    add_out(sweep, "For the reports; by default opgauge-report");
  }

  CLI::App& add_one_case_command(const std::string& name, const std::string& purpose,
                                 std::function<int()> action) {
    CLI::App& command = add_command(name, purpose, std::move(action));
    command.add_option("ID", id_, "As `list` or a report gives it")->required();
    add_paths(command);
    add_common(command);
    add_delegate(command);
    add_generation(command);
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
    add_paths(fuzz);
    add_kinds(fuzz);
    add_common(fuzz);
    add_delegate(fuzz);
    add_out(fuzz, "For the shrunk cases; by default opgauge-fuzz");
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
    add_selection(mutate);
    add_delegate(mutate);
    mutate.remove_option(mutate.get_option("--delegate"));
    add_out(mutate, "For mutants.json; by default opgauge-report");
    add_repeatable(mutate, "--mutant", mutants_.patterns, "GLOB", "A name, family or kind");
    mutate.add_option("--sample", mutants_.sample, "Only so many, chosen by the seed")
        ->check(CLI::Range(1, 1'000'000).description(""));
    mutate.add_flag("--list", mutants_.only_list, "Print the mutants instead");
  }

  void add_listing_commands() {
    add_selection(add_command("list", "Print case ids",
                              [this] { return list_command(config_without_delegate()); }));
    CLI::App& ops = add_command("ops", "Print the operators, with their coverage",
                                [this] { return ops_command(config_without_delegate(), flag_); });
    add_selection(ops);
    ops.add_flag("--schemas", flag_, "Print their arguments instead");
    add_command("devices", "Print the Vulkan devices", devices_command);
  }

  void add_report_commands() {
    CLI::App& merge = add_command("merge", "Join the reports of shards", [this] {
      return merge_command({reports_.begin(), reports_.end()}, config_without_delegate().out);
    });
    merge.add_option("REPORT", reports_, "Each shard's report.json or folder")->required();
    add_out(merge, "For the joined reports; by default opgauge-report");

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
  std::string file_;
  bool flag_ = false;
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
