// The safetensors format: an 8-byte length, a JSON header, and the tensors' bytes.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cases/tensor.h"

namespace opgauge {

/// Every tensor of the file, by key. Rejects a file that is cut short or damaged.
std::map<std::string, Tensor> read_safetensors(const std::filesystem::path& file);

void write_safetensors(const std::filesystem::path& file,
                       const std::map<std::string, Tensor>& tensors);

}  // namespace opgauge
