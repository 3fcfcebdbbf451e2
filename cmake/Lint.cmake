# For ci/lint: the sources that only other builds compile, so that clang-tidy gets their commands.
add_subdirectory(examples/own_delegate)

file(GLOB fuzzers cases/fuzz/*.cpp)
add_library(opgauge_fuzzer_sources OBJECT ${fuzzers})
target_link_libraries(opgauge_fuzzer_sources PRIVATE opgauge_cases)
set_target_properties(opgauge_fuzzer_sources PROPERTIES UNITY_BUILD OFF)
