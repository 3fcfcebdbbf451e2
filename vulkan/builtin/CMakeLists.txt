opgauge_library(builtin SUBFOLDERS ops runtime PUBLIC opgauge_delegate
                PRIVATE $<BUILD_INTERFACE:opgauge_vulkan_headers>
                TEST_LIBRARIES opgauge_vulkan_headers)

# vulkan_raii.hpp takes longer to parse than any file here, so each folder is compiled as one unit.
set_target_properties(opgauge_builtin PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder . ops runtime)
  file(GLOB group ${folder}/*.cpp)
  string(MAKE_C_IDENTIFIER ${folder} group_name)
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${group_name})
endforeach()

find_program(OPGAUGE_GLSLC glslc REQUIRED)

# Compiles NAME.comp to NAME.spv.inc, a list of words for an array, and adds that to `outputs`.
function(opgauge_compile_kernel kernel outputs)
  cmake_path(GET kernel STEM name)
  add_custom_command(
    OUTPUT ${name}.spv.inc
    COMMAND ${OPGAUGE_GLSLC} --target-env=vulkan1.1 -O -Werror -mfmt=num -MD -MF ${name}.d
            ${kernel} -o ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv.inc
    DEPENDS ${kernel}
    DEPFILE ${name}.d
    COMMENT "Compiling kernel ${name}"
    VERBATIM)
  set(${outputs} ${${outputs}} ${name}.spv.inc PARENT_SCOPE)
endfunction()

file(GLOB kernels CONFIGURE_DEPENDS shaders/*.comp)
foreach(kernel ${kernels})
  opgauge_compile_kernel(${kernel} compiled_kernels)
endforeach()

add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND ${CMAKE_COMMAND} -DSHADERS=${CMAKE_CURRENT_SOURCE_DIR}/shaders
          -DOUTPUT=embedded_kernels.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedKernels.cmake
  DEPENDS EmbedKernels.cmake ${compiled_kernels}
  VERBATIM)
target_sources(opgauge_builtin PRIVATE embedded_kernels.cpp)

if(TARGET opgauge_builtin_test)
  opgauge_compile_kernel(${CMAKE_CURRENT_SOURCE_DIR}/faulty_test.comp test_kernels)
  target_sources(opgauge_builtin_test PRIVATE ${test_kernels})
  target_include_directories(opgauge_builtin_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
