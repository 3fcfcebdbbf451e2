#include "harness/scope.h"

#include <algorithm>

#include "cases/error.h"
#include "harness/pattern.h"

namespace opgauge {
namespace {

bool is_architecture(std::string_view name) { return std::ranges::count(kArchitectures, name) > 0; }

Paths json_files_in(const std::filesystem::path& path) {
  if (!std::filesystem::is_directory(path)) return {path};
  Paths files;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == ".json" && !hidden) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

bool Scope::covers(const Platform& platform) const {
  return (architectures.empty() || matches_any(architectures, platform.architecture)) &&
         (delegates.empty() || matches_any(delegates, platform.delegate)) &&
         (drivers.empty() || matches_any(drivers, platform.driver));
}

Scope read_scope(const JsonValue& entry) {
  Scope scope{read_texts(entry, "arch"), read_texts(entry, "delegate"),
              read_texts(entry, "driver")};
  const std::string stem = entry.origin().file->stem();
  for (const std::string& name : scope.architectures) {
    if (!is_architecture(name)) {
      entry["arch"].reject(
          unknown_name("architecture", name, {kArchitectures.begin(), kArchitectures.end()}));
    }
    if (is_architecture(stem) && name != stem) {
      entry["arch"].reject(fmt::format("an entry of {}.json cannot apply on {}", stem, name));
    }
  }
  if (is_architecture(stem)) scope.architectures = {stem};
  return scope;
}

std::vector<std::string> read_texts(const JsonValue& entry, std::string_view key) {
  std::vector<std::string> texts;
  const std::optional<JsonValue> found = entry.find(key);
  if (!found) return texts;
  for (const JsonValue& item : found->one_or_more()) texts.push_back(item.text());
  if (texts.empty()) found->reject("an empty list matches nothing; leave the key out to match all");
  return texts;
}

std::string read_reason(const JsonValue& entry) {
  std::string reason = entry["reason"].text();
  if (reason.find_first_not_of(" \t\n") == std::string::npos) {
    entry["reason"].reject("the reason must say why");
  }
  return reason;
}

void check_format(const JsonValue& root) {
  if (root["format"].integer() != 1) root["format"].reject("this opgauge reads format 1 alone");
}

std::vector<JsonValue> read_entries(const Paths& paths, std::string_view key) {
  std::vector<JsonValue> entries;
  Paths seen;
  for (const auto& path : paths) {
    for (const auto& file : json_files_in(path)) {
      if (std::ranges::count(seen, std::filesystem::weakly_canonical(file)) > 0) continue;
      seen.push_back(std::filesystem::weakly_canonical(file));
      const JsonValue root = JsonValue::read(file);
      root.allow_keys({"format", "description", key});
      check_format(root);
      std::ranges::move(root[key].items(), std::back_inserter(entries));
    }
  }
  return entries;
}

}  // namespace opgauge
