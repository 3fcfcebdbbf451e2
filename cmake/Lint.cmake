# For ci/lint: the sources that only other builds compile, so that clang-tidy gets their commands.
file(GLOB sources cases/fuzz/*.cpp examples/*/*.cpp)
add_library(opgauge_other_sources OBJECT ${sources})
set_target_properties(opgauge_other_sources PROPERTIES UNITY_BUILD OFF)
target_link_libraries(opgauge_other_sources PRIVATE opgauge_harness)

# Nothing is run, so the example's shader need not be real.
file(WRITE ${PROJECT_BINARY_DIR}/lint/relu.inc "0")
target_include_directories(opgauge_other_sources PRIVATE ${PROJECT_BINARY_DIR}/lint)
