#include "harness/namesakes.h"

#include <map>

#include "cases/case_reader.h"
#include "cases/files.h"

namespace opgauge {

std::set<std::string> ids_in_namesakes(const Suite& suite,
                                       const std::filesystem::path& bundled_suites) {
  std::map<std::filesystem::path, std::filesystem::path> bundled_by_name;
  for (const auto& file : find_case_files({bundled_suites}))
    bundled_by_name[file.filename()] = file;

  std::map<const std::filesystem::path*, bool> is_namesake;
  std::set<std::string> ids;
  for (const Case& each : suite.cases) {
    const std::filesystem::path& file = *each.origin.file;
    const auto [known, is_new] = is_namesake.try_emplace(&file);
    if (is_new) {
      const auto bundled = bundled_by_name.find(file.filename());
      known->second = bundled != bundled_by_name.end() && bundled->second != file &&
                      read_file(bundled->second) != read_file(file);
    }
    if (!known->second) continue;
    for (const Layout layout : each.layouts) ids.insert(each.id(layout));
  }
  return ids;
}

}  // namespace opgauge
