// JSON as people write it, with errors that name the place. Every file that users edit is read
// through here: cases, tolerances, known failures and the project file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cases/case.h"

namespace opgauge {

/// A value in a JSON file. Each accessor rejects a value of another kind with
/// `FILE:LINE:COLUMN: cause`.
class JsonValue {
 public:
  /// Takes a byte-order mark, CRLF, comments, and Python's bare NaN and Infinity. Rejects a
  /// repeated key.
  static JsonValue read(const std::filesystem::path& file);

  /// Rejects a key that is not one of these, and names the nearest that is.
  void allow_keys(std::initializer_list<std::string_view> keys) const;

  JsonValue operator[](std::string_view key) const;
  std::optional<JsonValue> find(std::string_view key) const;
  std::vector<std::pair<std::string, JsonValue>> members() const;
  std::vector<JsonValue> items() const;

  /// The items of a list, or else the value itself.
  std::vector<JsonValue> one_or_more() const;

  bool flag() const;
  int64_t integer() const;
  double number() const;
  std::string text() const;

  Origin origin() const;
  [[noreturn]] void reject(std::string_view cause) const;
};

}  // namespace opgauge
