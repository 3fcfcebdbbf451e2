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

#include "cases/case.h"
#include "cases/error.h"

namespace opgauge {

struct JsonTree;

enum class JsonKind : uint8_t { Null, Flag, Number, Text, List, Object };

/// A value in a JSON file. Each accessor rejects a value of another kind with
/// `FILE:LINE:COLUMN: cause`.
class JsonValue {
 public:
  /// Takes UTF-8 or UTF-16, a byte-order mark, CRLF, comments, trailing commas, and Python's bare
  /// NaN and Infinity. Rejects a repeated key.
  static JsonValue read(const std::filesystem::path& file);

  /// The same for bytes in memory, which messages say are from `file`.
  static JsonValue parse(std::string_view bytes, const std::filesystem::path& file);

  JsonKind kind() const;

  /// Whether it is a number without a fraction or an exponent.
  bool is_integer() const;

  /// Whether it is a number, or "nan", "inf" or "-inf".
  bool is_number() const;

  /// Rejects a key that is not one of these, and names the nearest that is.
  void allow_keys(std::initializer_list<std::string_view> keys) const;

  JsonValue operator[](std::string_view key) const;
  std::optional<JsonValue> find(std::string_view key) const;
  std::vector<std::pair<std::string, JsonValue>> members() const;
  std::vector<JsonValue> items() const;

  /// The value at a JSON pointer from here, or its nearest parent that exists.
  JsonValue nearest(std::string_view pointer) const;

  /// Every object with this key, among this value and all that it holds, in written order. It does
  /// not look inside those that it finds.
  std::vector<JsonValue> objects_with(std::string_view key) const;

  using ListTest = bool (*)(std::string_view key, const JsonValue& list);

  /// How many keys and values it is made of, without the items of the lists that are `left_out`. A
  /// long string counts as several.
  size_t value_count(ListTest left_out) const;

  /// The items of a list, or else the value itself.
  std::vector<JsonValue> one_or_more() const;

  bool flag() const;

  /// Takes `2.0` too.
  int64_t integer() const;
  double number() const;
  std::string text() const;

  /// A string's content, or any other scalar as it was written. It lives as long as any value of
  /// the file.
  std::string_view spelling() const;

  /// The key that it stands under, through any lists; empty at the top.
  std::string_view key() const;

  /// Different for each value of a file, and rising in written order.
  uint32_t ordinal() const { return node_; }

  /// From now on, whatever would lead to this value leads to `inner`, itself or a value that it
  /// holds. This is how a sweep takes one of its options.
  void substitute(const JsonValue& inner) const;

  /// This value after substitutions.
  JsonValue current() const { return at(node_); }

  Origin origin() const;

  /// `FILE:LINE:COLUMN`.
  std::string place() const;
  [[noreturn]] void reject(std::string_view cause) const;

  /// Runs `step`, and gives what it rejects the place of this value.
  template <class Step>
  decltype(auto) blame(Step step) const {
    try {
      return step();
    } catch (const InputError& error) {
      reject(error.what());
    }
  }

 private:
  JsonValue(std::shared_ptr<JsonTree> tree, uint32_t node) : tree_(std::move(tree)), node_(node) {}

  JsonValue at(uint32_t node) const;
  void expect(JsonKind wanted) const;
  [[noreturn]] void reject_kind(std::string_view wanted) const;

  std::shared_ptr<JsonTree> tree_;
  uint32_t node_;
};

}  // namespace opgauge
