// Writes what harness/scope.h reads.
#pragma once

#include <nlohmann/json.hpp>

#include "harness/scope.h"

namespace opgauge {

inline void add_texts(nlohmann::ordered_json& entry, const char* key,
                      const std::vector<std::string>& texts) {
  if (texts.size() == 1) entry[key] = texts[0];
  if (texts.size() > 1) entry[key] = texts;
}

inline void add_scope(nlohmann::ordered_json& entry, const Scope& scope) {
  add_texts(entry, "delegate", scope.delegates);
  add_texts(entry, "arch", scope.architectures);
  add_texts(entry, "driver", scope.drivers);
}

/// The `description` of a file that is about to be written anew; empty if there is none.
inline std::string description_in(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return "";
  const std::optional<JsonValue> description = JsonValue::read(file).find("description");
  return description ? description->text() : "";
}

}  // namespace opgauge
