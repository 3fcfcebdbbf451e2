#include "cases/json_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "cases/files.h"
#include "cases/json_tree.h"
#include "cases/limits.h"

namespace opgauge {
namespace {

// In the order of the enumeration.
constexpr std::array<std::string_view, 6> kJsonKindNames = {
    "null", "true or false", "a number", "a string", "a list", "an object"};

constexpr std::array<std::string_view, 9> kNonFiniteSpellings = {
    "nan", "inf", "-inf", "NaN", "Inf", "-Inf", "Infinity", "-Infinity", "-nan"};

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string pointer_token(std::string_view key) {
  std::string token;
  for (const char letter : key) {
    token += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
  }
  return token;
}

std::string pointer_to(const JsonTree& tree, uint32_t node) {
  if (node == 0) return "";
  const uint32_t parent = tree.nodes[node].parent;
  if (tree.nodes[parent].kind == JsonKind::Object) {
    return pointer_to(tree, parent) + '/' + pointer_token(tree.scalar(node - 1));
  }
  size_t position = 0;
  for (uint32_t item = parent + 1; item != node; item = tree.nodes[item].end) ++position;
  return fmt::format("{}/{}", pointer_to(tree, parent), position);
}

std::optional<JsonValue> child_at(const JsonValue& parent, std::string_view token) {
  if (parent.kind() == JsonKind::Object) {
    for (const auto& [key, value] : parent.members()) {
      if (pointer_token(key) == token) return value;
    }
  } else if (parent.kind() == JsonKind::List) {
    const std::vector<JsonValue> items = parent.items();
    const std::optional<size_t> position = parse_whole_text<size_t>(token);
    if (position && *position < items.size()) return items[*position];
  }
  return std::nullopt;
}

}  // namespace

JsonValue JsonValue::read(const std::filesystem::path& file) {
  require(size_of_file(file) <= kMaxJsonBytes, "{}: past the limit of {} MiB for a JSON file",
          file.native(), kMaxJsonBytes >> 20);
  return parse(read_file(file), file);
}

JsonValue JsonValue::parse(std::string_view bytes, const std::filesystem::path& file) {
  return {std::make_shared<JsonTree>(bytes, file), 0};
}

JsonKind JsonValue::kind() const { return tree_->nodes[node_].kind; }

bool JsonValue::is_integer() const {
  return kind() == JsonKind::Number && std::ranges::all_of(spelling(), [](char letter) {
           return letter == '-' || (letter >= '0' && letter <= '9');
         });
}

bool JsonValue::is_number() const {
  return kind() == JsonKind::Number ||
         (kind() == JsonKind::Text && std::ranges::count(kNonFiniteSpellings, spelling()) > 0);
}

void JsonValue::allow_keys(std::initializer_list<std::string_view> keys) const {
  expect(JsonKind::Object);
  const std::vector<JsonNode>& nodes = tree_->nodes;
  for (uint32_t key = node_ + 1; key < nodes[node_].end; key = nodes[key + 1].end) {
    if (std::ranges::count(keys, tree_->scalar(key)) > 0) continue;
    at(key).reject(unknown_name("key", tree_->scalar(key), {keys.begin(), keys.end()}));
  }
}

JsonValue JsonValue::operator[](std::string_view key) const {
  if (std::optional<JsonValue> found = find(key)) return *std::move(found);
  reject(fmt::format("the key \"{}\" is missing", key));
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  expect(JsonKind::Object);
  const std::vector<JsonNode>& nodes = tree_->nodes;
  for (uint32_t each = node_ + 1; each < nodes[node_].end; each = nodes[each + 1].end) {
    if (tree_->scalar(each) == key) return at(each + 1);
  }
  return std::nullopt;
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  expect(JsonKind::Object);
  const std::vector<JsonNode>& nodes = tree_->nodes;
  std::vector<std::pair<std::string, JsonValue>> found;
  found.reserve(nodes[node_].size);
  for (uint32_t key = node_ + 1; key < nodes[node_].end; key = nodes[key + 1].end) {
    found.emplace_back(tree_->scalar(key), at(key + 1));
  }
  return found;
}

std::vector<JsonValue> JsonValue::items() const {
  expect(JsonKind::List);
  const std::vector<JsonNode>& nodes = tree_->nodes;
  std::vector<JsonValue> found;
  found.reserve(nodes[node_].size);
  for (uint32_t item = node_ + 1; item < nodes[node_].end; item = nodes[item].end) {
    found.push_back(at(item));
  }
  return found;
}

JsonValue JsonValue::nearest(std::string_view pointer) const {
  if (!pointer.starts_with('/')) return *this;
  const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
  const std::optional<JsonValue> child = child_at(*this, token);
  return child ? child->nearest(pointer.substr(1 + token.size())) : *this;
}

std::vector<JsonValue> JsonValue::objects_with(std::string_view key) const {
  const std::vector<JsonNode>& nodes = tree_->nodes;
  std::vector<JsonValue> found;
  for (uint32_t node = node_; node < nodes[node_].end;) {
    const bool hit = nodes[node].kind == JsonKind::Object && JsonValue(tree_, node).find(key);
    if (hit) found.push_back({tree_, node});
    node = hit ? nodes[node].end : node + 1;
  }
  return found;
}

size_t JsonValue::value_count(ListTest left_out) const {
  constexpr size_t kBytesPerValue = 32;
  const std::vector<JsonNode>& nodes = tree_->nodes;
  size_t count = 0;
  for (uint32_t node = node_; node < nodes[node_].end;) {
    const JsonNode& each = nodes[node];
    count += 1 + (each.kind == JsonKind::Text ? each.size / kBytesPerValue : 0);
    const bool keyed_list =
        each.kind == JsonKind::List && nodes[each.parent].kind == JsonKind::Object;
    node = keyed_list && left_out(tree_->scalar(node - 1), {tree_, node}) ? each.end : node + 1;
  }
  return count;
}

std::vector<JsonValue> JsonValue::one_or_more() const {
  return kind() == JsonKind::List ? items() : std::vector{*this};
}

bool JsonValue::flag() const {
  expect(JsonKind::Flag);
  return spelling() == "true";
}

int64_t JsonValue::integer() const {
  if (kind() != JsonKind::Number) reject_kind("an integer");
  if (const auto whole = parse_whole_text<int64_t>(spelling())) return *whole;
  const double real = number();
  if (real != std::trunc(real)) reject_kind("an integer");
  if (std::abs(real) >= 0x1p63) reject(fmt::format("{:.40} does not fit in 64 bits", spelling()));
  return static_cast<int64_t>(real);
}

double JsonValue::number() const {
  if (!is_number()) reject_kind("a number");
  if (const auto real = parse_whole_text<double>(spelling())) return *real;
  reject(fmt::format("{:.40} is not a float64 number", spelling()));
}

std::string JsonValue::text() const {
  expect(JsonKind::Text);
  return std::string(spelling());
}

std::string_view JsonValue::spelling() const {
  return kind() < JsonKind::List ? tree_->scalar(node_) : std::string_view();
}

std::string_view JsonValue::key() const {
  const std::vector<JsonNode>& nodes = tree_->nodes;
  for (uint32_t node = node_; node != 0; node = nodes[node].parent) {
    if (nodes[nodes[node].parent].kind == JsonKind::Object) return tree_->scalar(node - 1);
  }
  return {};
}

void JsonValue::substitute(const JsonValue& inner) const {
  tree_->nodes[node_].substitute = inner.node_ == node_ ? 0 : inner.node_;
}

Origin JsonValue::origin() const { return {tree_->file, pointer_to(*tree_, node_)}; }

std::string JsonValue::place() const { return tree_->place(tree_->nodes[node_].offset); }

void JsonValue::reject(std::string_view cause) const { opgauge::reject("{}: {}", place(), cause); }

JsonValue JsonValue::at(uint32_t node) const {
  while (tree_->nodes[node].substitute != 0) node = tree_->nodes[node].substitute;
  return {tree_, node};
}

void JsonValue::expect(JsonKind wanted) const {
  if (kind() != wanted) reject_kind(kJsonKindNames[static_cast<size_t>(wanted)]);
}

void JsonValue::reject_kind(std::string_view wanted) const {
  const std::string_view quote = kind() == JsonKind::Text ? "\"" : "";
  const std::string_view found =
      kind() < JsonKind::List ? spelling() : kJsonKindNames[static_cast<size_t>(kind())];
  reject(fmt::format("expected {}, found {}{:.40}{}", wanted, quote, found, quote));
}

}  // namespace opgauge
