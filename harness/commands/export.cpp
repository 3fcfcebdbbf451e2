#include <atomic>
#include <cctype>
#include <map>

#include "cases/case_writer.h"
#include "cases/error.h"
#include "harness/commands/commands.h"
#include "harness/parallel.h"
#include "harness/runner/script.h"
#include "harness/suite.h"

namespace opgauge {
namespace {

/// Leaves room for a suffix and `.outputs.safetensors` in a file name of 255 bytes.
constexpr size_t kLongestStem = 200;

/// Gives each id a name of letters, digits, `-` and `_`, which no other has in any letter case.
class FileNames {
 public:
  std::string name_for(const std::string& id) {
    std::string name;
    for (const unsigned char letter : id) {
      name += letter == '/'
                  ? "__"
                  : std::string(1, std::isalnum(letter) != 0 || letter == '-' ? letter : '_');
    }
    if (name.size() > kLongestStem) name.erase(kLongestStem / 2, name.size() - kLongestStem);
    if (name.starts_with('-')) name[0] = '_';
    std::string folded = name;
    for (char& letter : folded) letter = static_cast<char>(std::tolower(letter));

    // Every other name ends in a layout, so one that ends in a number is new.
    const int uses = ++uses_[folded];
    return uses == 1 ? name : fmt::format("{}-{}", name, uses);
  }

 private:
  std::map<std::string, int> uses_;
};

/// Each run of a resizing case is a file of its own, since a file has one set of outputs.
size_t export_case(const Case& bound, const std::vector<std::string>& names,
                   const RunConfig& config) {
  Script script(bound, config);
  for (size_t layout = 0; layout < names.size(); ++layout) {
    for (size_t run = 0; run < script.size(); ++run) {
      const std::string suffix = run == 0 ? "" : fmt::format("-run{}", run + 1);
      write_case_file(
          config.out / (names[layout] + suffix + ".json"),
          {.name = "exported",
           .description = fmt::format("{}, seed {}", bound.id(bound.layouts[layout]), config.seed),
           .dtype = bound.dtype,
           .layout = bound.layouts[layout],
           .tags = bound.tags,
           .graph = script[run].graph(),
           .inputs = script[run].inputs()},
          TensorPlacement::Safetensors);
    }
  }
  return names.size() * script.size();
}

}  // namespace

int export_command(const RunConfig& config) {
  const Suite suite = load_nonempty_suite(config);
  FileNames file_names;
  std::vector<std::vector<std::string>> names;
  for (const Case& each : suite.cases) {
    auto& of_case = names.emplace_back();
    for (const Layout layout : each.layouts)
      of_case.push_back(file_names.name_for(each.id(layout)));
  }
  std::atomic<size_t> written = 0;
  parallel_for(names.size(), config.jobs,
               [&](size_t i) { written += export_case(suite.cases[i], names[i], config); });
  fmt::print("Wrote {} cases to {}\n", written.load(), config.out.string());
  return 0;
}

}  // namespace opgauge
