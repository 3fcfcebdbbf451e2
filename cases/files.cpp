#include "cases/files.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <unistd.h>

#include "cases/error.h"

namespace opgauge {

std::string read_file(const std::filesystem::path& file) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(file, error);
  if (error) reject("{}: cannot read: {}", file.string(), error.message());
  std::string content(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(content.data(), std::ssize(content))) {
    reject("{}: cannot read: {}", file.string(), std::strerror(errno));
  }
  return content;
}

void replace_file(const std::filesystem::path& file, std::string_view content) {
  std::error_code error;
  if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
  if (error) reject("{}: cannot write: {}", file.string(), error.message());

  // The process id keeps apart two runs that write the same file.
  const auto draft = file.parent_path() / fmt::format(".opgauge-{}.tmp", getpid());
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
