#include "cases/sweep_label.h"

#include <algorithm>
#include <array>

namespace opgauge {
namespace {

constexpr size_t kLongestOptionLabel = 64;

/// Keys whose values speak for themselves.
constexpr std::array<std::string_view, 8> kUnspokenKeys = {"shape", "shapes", "fill", "args",
                                                           "op",    "layout", "key",  "inputs"};

class OptionLabel {
 public:
  void add_keyed(std::string_view key, const JsonValue& value) {
    const bool unspoken =
        value.kind() == JsonKind::Object || std::ranges::count(kUnspokenKeys, key) > 0;
    if (!unspoken) {
      add_word(key);
      text_ += '=';
    }
    add_value(key, value);
  }

  void add_word(std::string_view word) {
    for (const char letter : word.substr(0, kLongestOptionLabel + 1)) {
      const bool safe = (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
                        (letter >= 'A' && letter <= 'Z') || letter == '.' || letter == '-';
      if (letter != '$' && letter != '+') text_ += safe ? letter : '_';
    }
  }

  bool too_long() const { return text_.size() > kLongestOptionLabel; }
  const std::string& text() const { return text_; }

 private:
  void add_value(std::string_view key, const JsonValue& value) {
    if (too_long()) return;
    if (value.kind() == JsonKind::List) {
      add_list(key, value.items());
    } else if (value.kind() == JsonKind::Object) {
      add_object(key, value);
    } else {
      add_word(value.kind() == JsonKind::Null ? "none" : value.spelling());
    }
  }

  void add_list(std::string_view key, const std::vector<JsonValue>& items) {
    const bool sizes = key == "shape" || key == "shapes";
    if (items.empty()) text_ += sizes ? "scalar" : "empty";
    for (size_t i = 0; i < items.size() && !too_long(); ++i) {
      if (i > 0) text_ += sizes && items[i].kind() == JsonKind::Number ? 'x' : '_';
      add_value(key, items[i]);
    }
  }

  void add_object(std::string_view key, const JsonValue& object) {
    const bool arguments = key == "args" || key == "inputs";
    const size_t start = text_.size();
    for (const auto& [name, value] : object.members()) {
      if (too_long()) return;
      if (text_.size() > start) text_ += arguments ? ',' : '_';
      if (arguments) {
        add_keyed(name, value);
      } else if (value.kind() == JsonKind::Flag) {
        add_word(value.flag() ? name : "not_" + name);
      } else {
        if (key == "fill") add_word(name + '_');
        add_value(name, value);
      }
    }
    if (text_.size() == start) text_ += "defaults";
  }

  std::string text_;
};

}  // namespace

std::string label_of_option(std::string_view key, const JsonValue& option,
                            std::string_view position) {
  OptionLabel label;
  label.add_keyed(key, option);
  if (!label.too_long() && !label.text().empty()) return label.text();
  OptionLabel short_key;
  short_key.add_word(key);
  return fmt::format("{}@{}", short_key.text(), position);
}

}  // namespace opgauge
