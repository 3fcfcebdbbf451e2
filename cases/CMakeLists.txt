opgauge_library(cases PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

# A fused multiply-add would give generated inputs other bits on arm64 than on x86-64.
target_compile_options(opgauge_cases PRIVATE -ffp-contract=off)

option(OPGAUGE_BUILD_FUZZERS "Build the readers' fuzzers, in a Clang build of their own" OFF)
if(OPGAUGE_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
