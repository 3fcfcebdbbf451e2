// NumPy's .npy format, versions 1 to 3: a magic string, a Python dict as the header, and the bytes.
#pragma once

#include <filesystem>

#include "cases/stored_tensor.h"

namespace opgauge {

/// Rejects a file that is cut short or damaged, and a dtype that opgauge lacks.
StoredTensor read_npy_header(const std::filesystem::path& file);

}  // namespace opgauge
