cmake_minimum_required(VERSION 3.22)
project(opgauge VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Op-accuracy conformance harness for Vulkan delegates")

option(OPGAUGE_BUILD_TESTS "Build opgauge's own tests" ${PROJECT_IS_TOP_LEVEL})
option(OPGAUGE_BUILD_BENCHMARKS "Build the benchmarks that need Google Benchmark" OFF)
option(OPGAUGE_WARNINGS_AS_ERRORS "Fail on a compiler warning" ${PROJECT_IS_TOP_LEVEL})
option(OPGAUGE_INSTALL "Install opgauge with `cmake --install`" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)

add_subdirectory(cases)
add_subdirectory(reference)
add_subdirectory(vulkan)
add_subdirectory(reports)
add_subdirectory(harness)
if(OPGAUGE_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(OPGAUGE_LINT)
  include(cmake/Lint.cmake)
endif()

# The program looks for its data in ../share/opgauge, here as where it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/cases ${PROJECT_BINARY_DIR}/share/opgauge SYMBOLIC)

if(OPGAUGE_INSTALL)
  include(cmake/Install.cmake)
endif()
if(OPGAUGE_INSTALL AND PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
  if(OPGAUGE_BUILD_TESTS)
    add_subdirectory(cmake/tests)
  endif()
endif()
