#include "cases/files.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include <unistd.h>

#include "cases/error.h"

namespace opgauge {

std::string read_file(const std::filesystem::path& file) {
  std::string content(size_of_file(file), '\0');
  read_file_part(file, 0, std::as_writable_bytes(std::span(content)));
  return content;
}

uint64_t size_of_file(const std::filesystem::path& file) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (error) reject("{}: cannot read: {}", file.string(), error.message());
  return size;
}

void read_file_part(const std::filesystem::path& file, uint64_t offset,
                    std::span<std::byte> target) {
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(offset));
  if (stream.read(reinterpret_cast<char*>(target.data()), std::ssize(target))) return;
  if (stream.eof()) reject("{}: the file is cut short", file.string());
  reject("{}: cannot read: {}", file.string(), std::strerror(errno));
}

void replace_file(const std::filesystem::path& file, std::string_view content) {
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  if (error) reject("{}: cannot write: {}", file.string(), error.message());

  // Threads, processes and containers may write into one folder at once, and containers repeat
  // process ids.
  static const auto run = std::random_device()();
  const auto draft = file.parent_path() / fmt::format(".opgauge-{:x}-{}.tmp", run, gettid());
  std::ofstream stream(draft, std::ios::binary);
  stream.write(content.data(), std::ssize(content));
  stream.close();
  if (stream) {
    std::filesystem::rename(draft, file, error);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (!error) return;
  unlink(draft.c_str());
  reject("{}: cannot write: {}", file.string(), error.message());
}

}  // namespace opgauge
