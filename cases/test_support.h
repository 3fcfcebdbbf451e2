// What the tests of this folder share.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "cases/case_reader.h"
#include "cases/error.h"
#include "cases/files.h"

namespace opgauge::test {

/// A new folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "opgauge-test-XXXXXX";
    require(mkdtemp(pattern.data()) != nullptr, "cannot make {}", pattern);
    path_ = pattern;
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

  std::filesystem::path write(const std::string& name, std::string_view content) const {
    replace_file(path_ / name, content);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// The message with which `step` rejects its input.
template <class Step>
std::string rejection(Step step) {
  try {
    step();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

inline std::vector<double> numbers(const Tensor& tensor) {
  const Tensor reals = tensor.to(DType::Float64);
  return {reals.elements<double>().begin(), reals.elements<double>().end()};
}

/// The cases of a file `folder/f.json` whose one case, `c`, has these further members.
inline std::vector<Case> cases_with(const std::string& members,
                                    const std::filesystem::path& folder = {}) {
  return parse_cases(R"({"op": "test.op", "cases": [{"name": "c", )" + members + "}]}",
                     folder / "f.json");
}

/// A .npy file with this header and these elements.
inline std::string npy_bytes(const std::string& header, std::string_view elements) {
  return std::string("\x93NUMPY\x01\x00", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string(elements);
}

}  // namespace opgauge::test
