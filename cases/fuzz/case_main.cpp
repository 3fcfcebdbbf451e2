// Any text must give cases or an InputError, and a case that was accepted must give its inputs.
#include <algorithm>
#include <span>

#include "cases/case_reader.h"
#include "cases/error.h"

namespace {

// Enough to reach every generator, and few enough to stay quick.
constexpr size_t kCasesGenerated = 8;
constexpr int64_t kMostElementsGenerated = 2000;

void generate_small_inputs(const opgauge::Case& read) {
  for (size_t input = 0; input < read.inputs.size(); ++input) {
    if (read.inputs[input].type.count() > kMostElementsGenerated) continue;
    read.input(input, 0, read.run_count() / 2);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::vector<opgauge::Case> cases;
  try {
    cases = opgauge::parse_cases({reinterpret_cast<const char*>(data), size}, "fuzz.json");
  } catch (const opgauge::InputError&) {
    return 0;
  }
  std::ranges::for_each(std::span(cases).first(std::min(cases.size(), kCasesGenerated)),
                        generate_small_inputs);
  return 0;
}
