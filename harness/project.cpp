#include "harness/project.h"

#include "harness/scope.h"

namespace opgauge {
namespace {

std::filesystem::path full_path(const std::filesystem::path& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
}

Paths read_existing_paths(const JsonValue& root, std::string_view key,
                          const std::filesystem::path& folder,
                          const std::filesystem::path& to_be_written = {}) {
  Paths paths;
  const std::optional<JsonValue> list = root.find(key);
  for (const JsonValue& item : list ? list->one_or_more() : std::vector<JsonValue>()) {
    const std::filesystem::path path = folder / item.text();
    if (std::filesystem::exists(path)) {
      paths.push_back(path);
    } else if (to_be_written.empty() || full_path(path) != full_path(to_be_written)) {
      item.reject(path.string() + " does not exist");
    }
  }
  return paths;
}

}  // namespace

std::optional<std::filesystem::path> find_project_file(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "opgauge.json";
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(file, unreadable)) return file;
  return folder == folder.parent_path() ? std::nullopt : find_project_file(folder.parent_path());
}

Project read_project(const std::filesystem::path& file,
                     const std::filesystem::path& to_be_written) {
  const JsonValue root = JsonValue::read(file);
  root.allow_keys({"format", "description", "cases", "bundled_cases", "tolerances",
                   "known_failures", "delegate", "device", "timeout", "out"});
  check_format(root);
  const std::filesystem::path folder = file.parent_path();
  Project project{
      .cases = read_existing_paths(root, "cases", folder),
      .tolerances = read_existing_paths(root, "tolerances", folder),
      .known_failures = read_existing_paths(root, "known_failures", folder, to_be_written)};
  if (const auto bundled = root.find("bundled_cases")) project.bundled_cases = bundled->flag();
  if (const auto delegate = root.find("delegate")) project.delegate = delegate->text();
  if (const auto device = root.find("device")) project.device = device->text();
  if (const auto out = root.find("out")) project.out = folder / out->text();
  if (const auto timeout = root.find("timeout")) {
    project.timeout_seconds = timeout->number();
    if (!(timeout->number() > 0 && timeout->number() <= kLongestTimeoutSeconds)) {
      timeout->reject("the timeout must be above 0 and at most a million seconds");
    }
  }
  return project;
}

}  // namespace opgauge
