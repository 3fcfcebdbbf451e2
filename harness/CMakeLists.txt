find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

opgauge_library(harness SUBFOLDERS commands edits explain fuzz measure mutate runner shrink verdict
  PUBLIC opgauge_cases opgauge_delegate opgauge_reference opgauge_reports
  PRIVATE opgauge_builtin opgauge_files nlohmann_json::nlohmann_json Threads::Threads
          $<BUILD_INTERFACE:CLI11::CLI11>
  TEST_LIBRARIES opgauge_builtin)
set_source_files_properties(host.cpp PROPERTIES
  COMPILE_DEFINITIONS OPGAUGE_VERSION="${PROJECT_VERSION}")

# CLI11 takes long to compile, and only this file needs it. It is optimised all the same: the linker
# keeps its copies of std::string's functions for the whole program.
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# `mutate` rewrites the built-in kernels, so the program carries their GLSL.
set(shader_folder ${PROJECT_SOURCE_DIR}/vulkan/builtin/shaders)
file(GLOB shaders CONFIGURE_DEPENDS ${shader_folder}/*)
add_custom_command(
  OUTPUT embedded_shaders.cpp
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${shader_folder} -DOUTPUT=embedded_shaders.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/mutate/EmbedShaders.cmake
  DEPENDS mutate/EmbedShaders.cmake ${shaders}
  VERBATIM)
target_sources(opgauge_harness PRIVATE embedded_shaders.cpp)

# Lets a program that is built elsewhere find the bundled cases.
target_compile_definitions(opgauge_harness INTERFACE
  $<BUILD_INTERFACE:OPGAUGE_DATA_FOLDER="${PROJECT_SOURCE_DIR}/cases">
  $<INSTALL_INTERFACE:OPGAUGE_DATA_FOLDER="$<INSTALL_PREFIX>/share/opgauge">)

add_executable(opgauge opgauge_main.cpp)
target_link_libraries(opgauge PRIVATE opgauge_harness opgauge_builtin)
if(TARGET opgauge_harness_test)
  add_dependencies(opgauge_harness_test opgauge)
endif()

add_subdirectory(gtest)
