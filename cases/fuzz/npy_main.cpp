// Any bytes must give a tensor or an InputError.
#include "cases/error.h"
#include "cases/fuzz/memory_file.h"
#include "cases/npy.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  opgauge::read_npy_header(opgauge::memory_file(data, size)).read().to(opgauge::DType::Int32);
  return 0;
} catch (const opgauge::InputError&) {
  return 0;
}
