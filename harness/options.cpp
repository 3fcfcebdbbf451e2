#include "harness/options.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <unistd.h>

#include "cases/error.h"
#include "harness/project.h"
#include "vulkan/files/files_delegate.h"

namespace opgauge {
namespace {

/// Set across the hand-over, so that a misnamed program cannot hand over to itself for ever.
constexpr const char* kHandedOver = "OPGAUGE_HANDED_OVER";

Project project_for(const Options& options) {
  const auto file = options.project.empty() ? find_project_file(std::filesystem::current_path())
                                            : std::filesystem::path(options.project);
  return file ? read_project(*file, options.known_failures_to_update) : Project();
}

Selection selection_from(const Options& options, const Project& project,
                         const ProgramInfo& program) {
  Selection selection{.paths = {options.paths.begin(), options.paths.end()},
                      .ops = options.ops,
                      .tags = options.tags,
                      .excluded_tags = options.excluded_tags,
                      .id_patterns = options.filters};
  selection.usual_paths = project.cases;
  if (project.bundled_cases) selection.usual_paths.push_back(program.data_folder / "suites");
  if (selection.paths.empty()) selection.paths = selection.usual_paths;
  std::ranges::transform(options.dtypes, std::back_inserter(selection.dtypes), parse_dtype);
  if (std::ranges::count(options.layouts, "all") == 0) {
    std::ranges::transform(options.layouts, std::back_inserter(selection.layouts), parse_layout);
  }
  std::istringstream shard(options.shard);
  char slash = 0;
  shard >> selection.shard_index >> slash >> selection.shard_count;
  require(shard && shard.eof() && slash == '/' && selection.shard_index >= 1 &&
              selection.shard_index <= selection.shard_count,
          "--shard takes I/N with I from 1 to N, such as 2/3, not \"{}\"", options.shard);
  return selection;
}

DelegateFactory delegate_named(const std::string& name, const ProgramInfo& program) {
  if (name.empty() || name == program.delegate.name) return program.delegate;
  if (name == "files") return files_delegate();
  throw OtherProgram{name};
}

/// The bundled files, then the project's, then the command line's, so that the later win ties.
Paths joined(const std::filesystem::path& bundled, const Paths& of_project,
             const Options::Words& of_options) {
  Paths paths = {bundled};
  paths.insert(paths.end(), of_project.begin(), of_project.end());
  paths.insert(paths.end(), of_options.begin(), of_options.end());
  return paths;
}

std::vector<std::string> replay_words_for(const Options& options, const RunConfig& config,
                                          const ProgramInfo& program) {
  std::vector<std::string> words = {program.name, "run"};
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) words.push_back(fmt::format("--{}={}", option, value));
  };
  add("project", options.project);
  add("delegate", options.delegate);
  add("device", options.device);
  if (options.seed != 0) add("seed", std::to_string(options.seed));
  if (options.repeat != 1) add("repeat", std::to_string(options.repeat));
  if (options.timeout_seconds) add("timeout", fmt::format("{}", *options.timeout_seconds));
  for (const std::string& path : options.tolerances) add("tolerances", path);
  GenerationOverrides::for_each(options.generation,
                                [&](const char* name, const char*, const auto& field) {
                                  if (field) add(name, fmt::format("{}", *field));
                                });
  words.emplace_back("--ignore-known-failures");

  // A replay must not overwrite the report that it was copied from.
  add("out", (config.out.filename() == "replay" ? config.out : config.out / "replay").string());
  return words;
}

}  // namespace

RunConfig make_config(const Options& options, const ProgramInfo& program) {
  options.generation.applied_to({}).check();
  const Project project = project_for(options);
  RunConfig config{
      .selection = selection_from(options, project, program),
      .seed = options.seed,
      .generation = options.generation,
      .delegate = delegate_named(
          options.delegate.empty() ? project.delegate.value_or("") : options.delegate, program),
      .device = options.device.empty() ? project.device.value_or("") : options.device,
      .tolerances =
          joined(program.data_folder / "tolerances", project.tolerances, options.tolerances),
      .jobs = options.jobs,
      .repeat = options.repeat};
  config.data_folder = program.data_folder;
  if (!options.ignore_known_failures) {
    config.known_failures = joined(program.data_folder / "known-failures", project.known_failures,
                                   options.known_failures);
  }
  config.timeout_seconds =
      options.timeout_seconds.value_or(project.timeout_seconds.value_or(config.timeout_seconds));
  config.out =
      options.out.empty() ? project.out.value_or(config.out) : std::filesystem::path(options.out);
  config.replay_words = replay_words_for(options, config, program);
  return config;
}

void hand_over(const OtherProgram& other, char** argv) {
  const std::string name = other.delegate == "builtin" ? "opgauge" : "opgauge-" + other.delegate;
  if (std::getenv(kHandedOver) == nullptr && name.find('/') == std::string::npos) {
    setenv(kHandedOver, "1", 1);
    execv((program_folder() / name).c_str(), argv);
    execvp(name.c_str(), argv);
  }
  const std::vector<std::string> known = {"builtin", "executorch", "ggml", "files"};
  if (std::ranges::count(known, other.delegate) > 0) {
    reject(
        "the delegate {} is not built: there is no program {} beside this one or on the PATH; "
        "docs/{}.md says how to build it",
        other.delegate, name, other.delegate);
  }
  reject("{} (there is no program {} beside this one or on the PATH)",
         unknown_name("delegate", other.delegate, known), name);
}

}  // namespace opgauge
