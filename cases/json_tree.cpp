// RapidJSON parses here, because it takes what people and Python write and nlohmann/json does not:
// bare NaN and Infinity, trailing commas and UTF-16. It also tells where each value lies.
#include "cases/json_tree.h"

#include <algorithm>
#include <utility>

#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "cases/error.h"
#include "cases/limits.h"

namespace opgauge {
namespace {

constexpr unsigned kJsonDialect = rapidjson::kParseInsituFlag | rapidjson::kParseCommentsFlag |
                                  rapidjson::kParseTrailingCommasFlag |
                                  rapidjson::kParseNanAndInfFlag |
                                  rapidjson::kParseNumbersAsStringsFlag;

/// A RapidJSON output stream.
struct Utf8Sink {
  using Ch = char;
  void Put(char byte) { text.push_back(byte); }
  std::string& text;
};

void decode_text(std::string_view bytes, JsonTree& tree) {
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> encoded(memory);
  using ToUtf8 = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  tree.text.reserve(bytes.size());
  Utf8Sink sink{tree.text};
  while (encoded.Peek() != 0) {
    if (ToUtf8::Transcode(encoded, sink)) continue;
    reject("{}: this character is not valid Unicode; save the file as UTF-8",
           tree.place(tree.text.size()));
  }
  if (memory.Tell() < bytes.size()) {
    reject("{}: a NUL byte; this is not a JSON text", tree.place(tree.text.size()));
  }
}

/// A RapidJSON handler. The parser calls it after each token.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  TreeBuilder(JsonTree& tree, const rapidjson::InsituStringStream& stream)
      : tree_(tree), stream_(stream) {}

  bool Null() { return add_word(JsonKind::Null, "null"); }
  bool Bool(bool truth) { return add_word(JsonKind::Flag, truth ? "true" : "false"); }
  bool RawNumber(const char* digits, size_t size, bool /*copy*/) {
    return add(JsonKind::Number, digits, size);
  }
  bool String(const char* content, size_t size, bool /*copy*/) {
    return add(JsonKind::Text, content - 1, size);
  }
  bool StartArray() { return open(JsonKind::List); }
  bool StartObject() { return open(JsonKind::Object); }
  bool EndArray(size_t size) { return close(size); }
  bool EndObject(size_t size) {
    reject_repeated_key();
    return close(size);
  }

 private:
  bool add(JsonKind kind, const char* start, size_t size) {
    const auto offset = static_cast<uint32_t>(start - tree_.unescaped.data());
    const auto index = static_cast<uint32_t>(tree_.nodes.size());
    if (index == kMaxJsonValues) {
      reject("{}: past the limit of {} values in a file; put large tensors in safetensors files",
             tree_.place(offset), kMaxJsonValues);
    }
    tree_.nodes.push_back({kind, offset, static_cast<uint32_t>(size), container_, index + 1});
    return true;
  }

  bool add_word(JsonKind kind, std::string_view word) {
    return add(kind, stream_.src_ - word.size(), word.size());
  }

  bool open(JsonKind kind) {
    add(kind, stream_.src_ - 1, 0);
    container_ = static_cast<uint32_t>(tree_.nodes.size() - 1);
    if (++depth_ <= kMaxJsonDepth) return true;
    reject("{}: nesting is past the limit of {} levels", tree_.place(tree_.nodes.back().offset),
           kMaxJsonDepth);
  }

  bool close(size_t size) {
    JsonNode& closed = tree_.nodes[container_];
    closed.size = static_cast<uint32_t>(size);
    closed.end = static_cast<uint32_t>(tree_.nodes.size());
    container_ = closed.parent;
    --depth_;
    return true;
  }

  void reject_repeated_key() {
    keys_.clear();
    for (uint32_t key = container_ + 1; key < tree_.nodes.size(); key = tree_.nodes[key + 1].end) {
      keys_.emplace_back(tree_.scalar(key), tree_.nodes[key].offset);
    }
    std::ranges::sort(keys_);
    const auto first = std::ranges::adjacent_find(keys_, {}, &PlacedKey::first);
    if (first == keys_.end()) return;
    reject("{}: the key \"{:.100}\" is repeated", tree_.place(first[1].second), first->first);
  }

  using PlacedKey = std::pair<std::string_view, uint32_t>;

  JsonTree& tree_;
  const rapidjson::InsituStringStream& stream_;
  uint32_t container_ = 0;
  size_t depth_ = 0;
  std::vector<PlacedKey> keys_;
};

/// What the writer of `rest`, the text from the error on, most likely meant.
std::string_view syntax_hint(std::string_view rest) {
  if (rest.empty()) return " The file ends here.";
  for (const std::string_view quote : {"'", "\u201C", "\u201D", "\u2018"}) {
    if (rest.starts_with(quote)) return " JSON needs straight double quotes.";
  }
  // The parser has taken the N of None for the start of NaN.
  for (const std::string_view word : {"True", "False", "one"}) {
    if (rest.starts_with(word)) return " JSON spells these true, false and null.";
  }
  if (rest.starts_with('(')) return " A list needs square brackets.";
  if (rest.starts_with("```")) return " Remove the Markdown fence.";
  if (rest.starts_with('#')) return " A comment starts with //.";
  if (rest.starts_with("\u00A0")) return " This is a no-break space.";
  return "";
}

}  // namespace

JsonTree::JsonTree(std::string_view bytes, const std::filesystem::path& source)
    : file(std::make_shared<const std::filesystem::path>(source)) {
  decode_text(bytes, *this);
  // The parser wants a line end after a last comment.
  unescaped = text + '\n';
  rapidjson::InsituStringStream stream(unescaped.data());
  TreeBuilder builder(*this, stream);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kJsonDialect>(stream, builder);
  if (!result.IsError()) return;
  const size_t offset = std::min(result.Offset(), text.size());
  reject("{}: not valid JSON: {}{}", place(offset), rapidjson::GetParseError_En(result.Code()),
         syntax_hint(std::string_view(text).substr(offset)));
}

std::string_view JsonTree::scalar(uint32_t node) const {
  const JsonNode& found = nodes[node];
  return {unescaped.data() + found.offset + (found.kind == JsonKind::Text ? 1 : 0), found.size};
}

std::string JsonTree::place(size_t offset) const {
  const std::string_view before = std::string_view(text).substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return fmt::format("{}:{}:{}", file->string(), std::ranges::count(before, '\n') + 1,
                     std::ranges::count_if(line, starts_character) + 1);
}

}  // namespace opgauge
