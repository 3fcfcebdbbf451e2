// Any bytes must give tensors or an InputError.
#include "cases/error.h"
#include "cases/fuzz/memory_file.h"
#include "cases/safetensors.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  opgauge::read_safetensors(opgauge::memory_file(data, size));
  return 0;
} catch (const opgauge::InputError&) {
  return 0;
}
