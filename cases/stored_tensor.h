// A tensor that lies in a .npy or safetensors file, as that file's header describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "cases/tensor.h"

namespace opgauge {

struct StoredTensor {
  std::filesystem::path file;

  /// Empty for a .npy file.
  std::string key;

  /// As stored, so it may be float64.
  TensorType type;

  /// Where the elements start in the file.
  uint64_t offset = 0;
  bool big_endian = false;

  /// Fortran order: the first dim varies fastest.
  bool column_major = false;

  /// Rejects a shape past the limits, and a file that is too short for the elements.
  void check() const;

  /// Reads this tensor's bytes and no others.
  Tensor read() const;
};

}  // namespace opgauge
