// Where a tolerance rule or a known failure applies, and how the files that hold them are read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cases/json_file.h"
#include "harness/config.h"

namespace opgauge {

/// Each list holds patterns, and an empty one matches everything.
struct Scope {
  std::vector<std::string> architectures;
  std::vector<std::string> delegates;
  std::vector<std::string> drivers;

  bool covers(const Platform& platform) const;
};

/// The keys `arch`, `delegate` and `driver` of an entry. In a file that is named after an
/// architecture, every entry applies on that architecture alone.
Scope read_scope(const JsonValue& entry);

/// The string or the strings under `key`; none if it is absent.
std::vector<std::string> read_texts(const JsonValue& entry, std::string_view key);

/// The entry's `reason`, which must say something.
std::string read_reason(const JsonValue& entry);

/// Rejects a file whose `format` is not 1.
void check_format(const JsonValue& root);

/// The items of the list under `key` in each file of `paths`, and in each *.json of its folders.
std::vector<JsonValue> read_entries(const Paths& paths, std::string_view key);

}  // namespace opgauge
