// Reads the tensors of one case file: inline, generated or stored.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>

#include "cases/case.h"
#include "cases/json_file.h"
#include "cases/safetensors.h"

namespace opgauge {

DType read_dtype(const JsonValue& name);
Layout read_layout(const JsonValue& name);

/// It keeps what the file's cases can share: inline data, and the headers of tensor files.
class TensorReader {
 public:
  /// Tensor files are relative to `folder`.
  explicit TensorReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  TensorSource read(const JsonValue& tensor, DType case_dtype);

 private:
  TensorSource read_inline(const JsonValue& tensor, DType dtype);
  StoredTensor find_stored(const JsonValue& tensor);

  std::filesystem::path folder_;

  /// By the ordinal of `data`.
  std::map<std::pair<uint32_t, DType>, Tensor> inline_data_;
  std::map<std::string, SafetensorsIndex> safetensors_;
};

}  // namespace opgauge
