# opgauge-executorch, built against the user's own ExecuTorch. See docs/executorch.md.
set(OPGAUGE_EXECUTORCH_SOURCE "" CACHE PATH "ExecuTorch's checkout, in a folder named executorch")
if(NOT OPGAUGE_EXECUTORCH_SOURCE)
  message(STATUS "opgauge-executorch is left out: OPGAUGE_EXECUTORCH_SOURCE is not set")
  return()
endif()

# Its headers include each other as <executorch/...>, and it installs none of the Vulkan ones.
cmake_path(ABSOLUTE_PATH OPGAUGE_EXECUTORCH_SOURCE BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
           OUTPUT_VARIABLE checkout)
cmake_path(SET checkout_parent NORMALIZE ${checkout}/..)
set(third_party ${checkout_parent}/executorch/backends/vulkan/third-party)
if(NOT EXISTS ${third_party}/volk/volk.h)
  message(FATAL_ERROR "OPGAUGE_EXECUTORCH_SOURCE must be a checkout of ExecuTorch, with its "
                      "submodules, in a folder named executorch: ${third_party}/volk is missing")
endif()

# Its package prints two lines for each of some forty parts that were not built.
set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
find_package(executorch CONFIG REQUIRED)
if(NOT TARGET vulkan_backend)
  message(FATAL_ERROR "The ExecuTorch in ${executorch_DIR} has no target vulkan_backend. Build it "
                      "with EXECUTORCH_BUILD_VULKAN and EXECUTORCH_BUILD_PORTABLE_OPS.")
endif()

opgauge_library(executorch PUBLIC opgauge_delegate PRIVATE vulkan_backend executorch_core)
target_compile_definitions(opgauge_executorch PRIVATE USE_VULKAN_WRAPPER USE_VULKAN_VOLK)
target_include_directories(opgauge_executorch SYSTEM BEFORE PRIVATE ${checkout_parent}
                           ${third_party}/Vulkan-Headers/include ${third_party}/volk
                           ${third_party}/VulkanMemoryAllocator)

add_executable(opgauge-executorch executorch_main.cpp)
target_link_libraries(opgauge-executorch PRIVATE opgauge_executorch opgauge_harness)

# Whatever rebuilds opgauge, as ci/check does, also relinks the program that it starts.
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}
               CALL add_dependencies opgauge opgauge-executorch)
