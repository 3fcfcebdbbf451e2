#include "cases/safetensors.h"

#include <algorithm>
#include <array>

#include "cases/error.h"
#include "cases/files.h"
#include "cases/json_text.h"

namespace opgauge {
namespace {

/// The format's own limit.
constexpr uint64_t kLongestSafetensorsHeader = 100'000'000;

// In the order of the enumeration.
constexpr std::array<std::string_view, 8> kSafetensorsDTypes = {"F32", "F16", "I32",  "I64",
                                                                "I8",  "U8",  "BOOL", "F64"};

std::string read_safetensors_header(const std::filesystem::path& file) {
  uint64_t length = 0;
  read_file_part(file, 0, std::as_writable_bytes(std::span(&length, 1)));
  require(length <= kLongestSafetensorsHeader, "{}: this is not a safetensors file", file.native());
  require(sizeof length + length <= size_of_file(file), "{}: the file is cut short", file.native());
  std::string header(length, '\0');
  read_file_part(file, sizeof length, std::as_writable_bytes(std::span(header)));
  return header;
}

DType safetensors_dtype(const JsonValue& name) {
  const auto* found = std::ranges::find(kSafetensorsDTypes, name.text());
  if (found != kSafetensorsDTypes.end()) return DType(found - kSafetensorsDTypes.begin());
  name.reject(fmt::format(
      "the dtype {:.20} is not supported; save it as F16, F32, F64, I8, U8, I32, I64 or BOOL",
      name.text()));
}

std::string safetensors_entry(const Tensor& tensor, size_t offset) {
  return fmt::format(R"({{"dtype": "{}", "shape": {}, "data_offsets": [{}, {}]}})",
                     kSafetensorsDTypes[static_cast<size_t>(tensor.dtype())],
                     describe(tensor.shape()), offset, offset + tensor.bytes().size());
}

}  // namespace

SafetensorsIndex::SafetensorsIndex(const std::filesystem::path& file) : file_(file) {
  const std::string header = read_safetensors_header(file);
  data_start_ = sizeof(uint64_t) + header.size();
  for (auto& [key, entry] : JsonValue::parse(header, file.string() + " (header)").members()) {
    if (key != "__metadata__") entries_.emplace(std::move(key), std::move(entry));
  }
}

std::vector<std::string> SafetensorsIndex::keys() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& [key, entry] : entries_) all.push_back(key);
  return all;
}

StoredTensor SafetensorsIndex::find(const std::string& key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) reject("{}: {}", file_.string(), unknown_name("key", key, keys()));
  const JsonValue& entry = found->second;
  StoredTensor stored{file_, key, {safetensors_dtype(entry["dtype"]), {}}};
  for (const JsonValue& size : entry["shape"].items()) stored.type.shape.push_back(size.integer());

  const JsonValue offsets = entry["data_offsets"];
  const std::vector<JsonValue> ends = offsets.items();
  if (ends.size() != 2 || ends[0].integer() < 0 || ends[1].integer() < ends[0].integer()) {
    offsets.reject("data_offsets must be a start and an end");
  }
  stored.offset = data_start_ + ends[0].integer();
  stored.check();
  const auto size = static_cast<uint64_t>(ends[1].integer() - ends[0].integer());
  if (size != stored.type.byte_size()) {
    offsets.reject(fmt::format("{} needs {} bytes, but has {}", describe(stored.type),
                               stored.type.byte_size(), size));
  }
  return stored;
}

std::map<std::string, Tensor> read_safetensors(const std::filesystem::path& file) {
  const SafetensorsIndex index(file);
  std::map<std::string, Tensor> tensors;
  // Tensors may not overlap, so a small file cannot ask for much memory.
  uint64_t bytes_left = size_of_file(file);
  for (const std::string& key : index.keys()) {
    const StoredTensor stored = index.find(key);
    require(stored.type.byte_size() <= bytes_left, "{}: its tensors overlap", file.native());
    bytes_left -= stored.type.byte_size();
    tensors.emplace(key, stored.read());
  }
  return tensors;
}

void write_safetensors(const std::filesystem::path& file,
                       const std::map<std::string, Tensor>& tensors) {
  std::vector<std::string> entries;
  std::string data;
  // The widest dtypes come first, which aligns every tensor without gaps.
  for (const size_t width : {8, 4, 2, 1}) {
    for (const auto& [key, tensor] : tensors) {
      if (size_of(tensor.dtype()) != width) continue;
      entries.push_back(json_member(key, safetensors_entry(tensor, data.size())));
      data.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
    }
  }
  std::string header = json_object(entries);
  header.append((8 - header.size() % 8) % 8, ' ');
  const uint64_t length = header.size();
  header.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  replace_file(file, header + data);
}

}  // namespace opgauge
