// The parsed form of a JSON text, behind JsonValue: a flat list of nodes that know where they were
// written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cases/json_file.h"

namespace opgauge {

/// Nodes lie in written order: a container, then all that it holds. A key is a node of kind Text
/// just before its value.
struct JsonNode {
  JsonKind kind = JsonKind::Null;

  /// Where its first character lies in the text.
  uint32_t offset = 0;

  /// The bytes of a scalar, or the items or members of a container.
  uint32_t size = 0;
  uint32_t parent = 0;

  /// The first node that it does not hold.
  uint32_t end = 0;

  /// The node that accessors give in its place, or 0.
  uint32_t substitute = 0;
};

struct JsonTree {
  /// Rejects bad syntax, a repeated key, and what is past cases/limits.h.
  JsonTree(std::string_view bytes, const std::filesystem::path& source);

  /// A string's content, or any other scalar as it was written.
  std::string_view scalar(uint32_t node) const;

  /// `FILE:LINE:COLUMN`.
  std::string place(size_t offset) const;

  std::shared_ptr<const std::filesystem::path> file;

  /// In UTF-8.
  std::string text;

  /// A copy of the text, in which the parser has replaced each string's escapes.
  std::string unescaped;
  std::vector<JsonNode> nodes;
};

}  // namespace opgauge
