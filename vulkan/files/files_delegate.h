// The delegate for results computed elsewhere: on a phone, in a simulator, in another language.
#pragma once

#include "vulkan/delegate.h"

namespace opgauge {

/// `NAME.outputs.safetensors`, for `NAME.json`.
std::filesystem::path outputs_file_of(std::filesystem::path case_file);

/// Gives the tensors "0", "1", ... of a case's outputs file.
DelegateFactory files_delegate();

}  // namespace opgauge
