# Compiler, linker and flags for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(OPGAUGE_CCACHE ccache)
  if(OPGAUGE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${OPGAUGE_CCACHE})
  endif()
endif()

# A harness that is not optimised is too slow to gate on, so that is the default.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -ftree-vectorize)
  add_compile_definitions(NDEBUG)
endif()

# Nothing reads errno or the floating-point flags. Neither option changes a result, and both let
# loops with comparisons and square roots vectorise.
add_compile_options(-fno-math-errno -fno-trapping-math)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
if(OPGAUGE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# GCC 12 warns about its own std::string (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)
endif()
