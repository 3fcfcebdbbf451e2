# Someone else's project, which takes opgauge from the git repository at URL into CHECKOUT.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES CXX)
include(FetchContent)

function(describe_settings result)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  set(${result} "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_STANDARD}|${CMAKE_CXX_FLAGS}|${options}|"
                "${definitions}|${CMAKE_RUNTIME_OUTPUT_DIRECTORY}|${CMAKE_CXX_COMPILER_LAUNCHER}|"
                "${CMAKE_EXPORT_COMPILE_COMMANDS}|${CPACK_GENERATOR}" PARENT_SCOPE)
endfunction()

# ccache hashes paths relative to the working folder. Run from CHECKOUT/build, it sees the paths of
# an ordinary build, and the test compiles next to nothing.
find_program(CCACHE ccache)
if(CCACHE AND CMAKE_GENERATOR STREQUAL Ninja)
  set(CMAKE_CXX_COMPILER_LAUNCHER env -C ${CHECKOUT}/build CCACHE_BASEDIR=${CHECKOUT} ${CCACHE})
endif()

describe_settings(before)
FetchContent_Declare(opgauge GIT_REPOSITORY ${URL} GIT_TAG main
                     SOURCE_DIR ${CHECKOUT} BINARY_DIR ${CHECKOUT}/build
                     PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
FetchContent_MakeAvailable(opgauge)
describe_settings(after)
if(NOT before STREQUAL after OR TARGET opgauge_cases_test)
  message(FATAL_ERROR "opgauge changed its parent project:\n${before}\n${after}")
endif()

unset(CMAKE_CXX_COMPILER_LAUNCHER)
add_subdirectory(${CHECKOUT}/examples/own_delegate own_delegate)
