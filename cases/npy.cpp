#include "cases/npy.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <string_view>

#include "cases/error.h"
#include "cases/files.h"

namespace opgauge {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr size_t kLongestNpyHeader = 1 << 16;

// In the order of the enumeration.
constexpr std::array<std::string_view, 8> kNpyTypeCodes = {"f4", "f2", "i4", "i8",
                                                           "i1", "u1", "b1", "f8"};

std::string_view after_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

/// The header from the value of `key` on.
std::string_view npy_field(std::string_view header, std::string_view key) {
  const size_t colon = header.find(':', header.find(key));
  require(colon != std::string_view::npos, "the header lacks '{}'", key);
  return after_blanks(header.substr(colon + 1));
}

void parse_npy_dtype(std::string_view field, StoredTensor& stored) {
  require(field.starts_with('\'') || field.starts_with('"'), "structured arrays are not tensors");
  const std::string_view descr = field.substr(1, field.find(field[0], 1) - 1);
  const std::string_view code =
      descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  const auto* found = std::ranges::find(kNpyTypeCodes, code);
  require(found != kNpyTypeCodes.end(),
          "the dtype '{:.20}' is not supported; save it as float16, float32, float64, int8, uint8, "
          "int32, int64 or bool",
          descr);
  stored.type.dtype = static_cast<DType>(found - kNpyTypeCodes.begin());
  stored.big_endian = descr.starts_with('>');
}

Shape parse_npy_shape(std::string_view field) {
  require(field.starts_with('('), "the shape is not a tuple");
  Shape shape;
  for (field = after_blanks(field.substr(1)); !field.starts_with(')');) {
    const auto [end, error] =
        std::from_chars(field.data(), field.data() + field.size(), shape.emplace_back());
    require(error == std::errc(), "the shape is not a tuple of sizes");
    field.remove_prefix(end - field.data());
    // Python 2 wrote an L after a long integer.
    field.remove_prefix(std::min(field.find_first_not_of("L, "), field.size()));
  }
  return shape;
}

void parse_npy_header(std::string_view start, StoredTensor& stored) {
  require(!start.starts_with("PK"), "this is a zip archive, such as .npz or .pt, not a .npy file");
  require(start.starts_with(kNpyMagic), "this is not a .npy file");
  require(start.size() >= 12, "the file is cut short");
  const int version = static_cast<uint8_t>(start[kNpyMagic.size()]);
  require(version >= 1 && version <= 3, "version {} of .npy is not supported", version);

  const size_t length_at = kNpyMagic.size() + 2;
  const size_t length_size = version == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &start[length_at], length_size);
  stored.offset = length_at + length_size + length;
  require(stored.offset <= start.size(), "the header is cut short or too long");

  const std::string_view header = start.substr(length_at + length_size, length);
  parse_npy_dtype(npy_field(header, "descr"), stored);
  stored.type.shape = parse_npy_shape(npy_field(header, "shape"));
  const std::string_view order = npy_field(header, "fortran_order");
  stored.column_major = order.starts_with("True");
  require(stored.column_major || order.starts_with("False"), "fortran_order is not True or False");
}

}  // namespace

StoredTensor read_npy_header(const std::filesystem::path& file) {
  std::string start(std::min<uint64_t>(size_of_file(file), kLongestNpyHeader), '\0');
  read_file_part(file, 0, std::as_writable_bytes(std::span(start)));
  StoredTensor stored{file};
  try {
    parse_npy_header(start, stored);
  } catch (const InputError& error) {
    reject("{}: {}", file.string(), error.what());
  }
  stored.check();
  return stored;
}

}  // namespace opgauge
