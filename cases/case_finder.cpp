#include <algorithm>
#include <set>

#include "cases/case_reader.h"
#include "cases/error.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

bool holds_no_cases(const std::string& name) {
  return name.starts_with('.') || name.ends_with(".schema.json") || name == "opgauge.json" ||
         name == "report.json" || name == "tolerances" || name == "known-failures";
}

std::vector<fs::path> case_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (holds_no_cases(entry->path().filename())) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".json" && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  return files;
}

}  // namespace

std::vector<fs::path> find_case_files(const std::vector<fs::path>& paths) try {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    const std::vector<fs::path> found =
        fs::is_directory(path) ? case_files_below(path) : std::vector{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  std::ranges::sort(files);
  std::set<fs::path> seen;
  std::erase_if(files,
                [&](const fs::path& file) { return !seen.insert(fs::canonical(file)).second; });
  return files;
} catch (const fs::filesystem_error& error) {
  reject("{}: cannot read: {}", error.path1().string(), error.code().message());
}

}  // namespace opgauge
