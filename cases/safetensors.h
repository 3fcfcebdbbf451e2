// The safetensors format: an 8-byte length, a JSON header, and the tensors' bytes.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cases/json_file.h"
#include "cases/stored_tensor.h"
#include "cases/tensor.h"

namespace opgauge {

/// The header of a file, read once for all its tensors.
class SafetensorsIndex {
 public:
  explicit SafetensorsIndex(const std::filesystem::path& file);

  std::vector<std::string> keys() const;

  /// Rejects a key that the file lacks, a dtype that opgauge lacks, and a damaged entry.
  StoredTensor find(const std::string& key) const;

 private:
  std::filesystem::path file_;
  uint64_t data_start_ = 0;
  std::map<std::string, JsonValue> entries_;
};

/// Every tensor of the file, by key. Rejects a file that is cut short or damaged.
std::map<std::string, Tensor> read_safetensors(const std::filesystem::path& file);

void write_safetensors(const std::filesystem::path& file,
                       const std::map<std::string, Tensor>& tensors);

}  // namespace opgauge
