// Writes one case as an ordinary case file, for `export`, `shrink` and `fuzz`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cases/case.h"

namespace opgauge {

struct CaseToWrite {
  /// The case's `name`; any text.
  std::string name;

  /// Free text for the reader of the file, such as the id that the case came from.
  std::string description;
  DType dtype = DType::Float32;
  Layout layout = Layout::Buffer;
  std::vector<std::string> tags;

  /// A bound graph. One node that reads each input once is written with `op` and `args`.
  Graph graph;
  std::vector<Tensor> inputs;

  /// Empty, or one for each input. An input whose source lists several shapes is written as those
  /// shapes and its fill, since one tensor cannot stand for it.
  std::vector<TensorSource> sources;
};

enum class TensorPlacement {
  Inline,
  /// In `STEM.safetensors` beside the file, each under its value's name.
  Safetensors
};

/// Reading the file back and binding it gives the same graph and the same bits, but for the
/// payloads of NaNs in inline data.
void write_case_file(const std::filesystem::path& file, const CaseToWrite& content,
                     TensorPlacement placement);

}  // namespace opgauge
