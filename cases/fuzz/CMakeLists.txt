# libFuzzer programs for the readers. docs/case-format.md says how to build and run them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "OPGAUGE_BUILD_FUZZERS needs Clang")
endif()

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(opgauge_cases PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link -gline-tables-only)
target_compile_definitions(opgauge_cases PUBLIC _GLIBCXX_ASSERTIONS)
target_link_options(opgauge_cases PUBLIC ${sanitizers})

add_custom_target(opgauge_fuzzers)
foreach(reader case npy safetensors)
  add_executable(opgauge_fuzz_${reader} ${reader}_main.cpp)
  target_link_libraries(opgauge_fuzz_${reader} PRIVATE opgauge_cases)
  target_link_options(opgauge_fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  add_dependencies(opgauge_fuzzers opgauge_fuzz_${reader})
endforeach()
