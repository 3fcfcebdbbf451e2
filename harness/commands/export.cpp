#include <atomic>
#include <cctype>
#include <map>

#include "cases/case_writer.h"
#include "cases/files.h"
#include "harness/commands/commands.h"
#include "harness/parallel.h"
#include "harness/runner/script.h"
#include "harness/suite.h"
#include "reports/text.h"
#include "vulkan/files/files_delegate.h"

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

/// Writes the case. Outputs that lie beside it are kept only if it is as it was when they were
/// computed; otherwise they are renamed, and this returns true.
bool write_and_set_aside(const std::filesystem::path& file, const CaseToWrite& content) {
  const auto beside = [&](const char* extension) {
    return std::filesystem::path(file).replace_extension(extension);
  };
  const auto stored = [&] {
    std::string bytes;
    for (const auto& part : {file, beside(".safetensors")}) {
      if (std::filesystem::exists(part)) bytes += read_file(part);
    }
    return bytes;
  };
  const std::filesystem::path outputs = outputs_file_of(file);
  const auto before = std::filesystem::exists(outputs) ? std::optional(stored()) : std::nullopt;
  write_case_file(file, content, TensorPlacement::Safetensors);
  if (!before || *before == stored()) return false;
  std::filesystem::rename(outputs, beside(".outputs.stale"));
  return true;
}

struct ExportCounts {
  std::atomic<size_t> written = 0;
  std::atomic<size_t> set_aside = 0;
};

/// Each run of a resizing case is a file of its own, since a file has one set of outputs.
void export_case(const Case& bound, const std::vector<std::string>& names, const RunConfig& config,
                 ExportCounts& counts) {
  Script script(bound, config);
  for (size_t layout = 0; layout < names.size(); ++layout) {
    for (size_t run = 0; run < script.size(); ++run) {
      const std::string suffix = run == 0 ? "" : fmt::format("-run{}", run + 1);
      ++counts.written;
      counts.set_aside += write_and_set_aside(
          config.out / (names[layout] + suffix + ".json"),
          {.name = "exported",
           .description = fmt::format("{}, seed {}", bound.id(bound.layouts[layout]), config.seed),
           .dtype = bound.dtype,
           .layout = bound.layouts[layout],
           .tags = bound.tags,
           .graph = script[run].graph(),
           .inputs = script[run].inputs()});
    }
  }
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
  ExportCounts counts;
  parallel_for(names.size(), config.jobs,
               [&](size_t i) { export_case(suite.cases[i], names[i], config, counts); });
  fmt::print("Wrote {} to {}\n", counted(counts.written, "case"), config.out.string());
  if (counts.set_aside > 0) {
    fmt::print(
        "Renamed the outputs of {} to *.outputs.stale: they were computed for other inputs\n",
        counted(counts.set_aside, "case"));
  }
  return 0;
}

}  // namespace opgauge
