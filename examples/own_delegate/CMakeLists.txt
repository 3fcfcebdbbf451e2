cmake_minimum_required(VERSION 3.22)
project(own_delegate LANGUAGES CXX)

# A parent project may have fetched opgauge already.
if(NOT TARGET opgauge::harness)
  find_package(opgauge REQUIRED)
endif()
find_package(Vulkan REQUIRED)

add_custom_command(OUTPUT relu.inc DEPENDS relu.comp VERBATIM
                   COMMAND Vulkan::glslc -mfmt=num ${PROJECT_SOURCE_DIR}/relu.comp -o relu.inc)

add_executable(own_delegate own_delegate.cpp relu.inc)
target_include_directories(own_delegate PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(own_delegate PRIVATE opgauge::harness Vulkan::Headers ${CMAKE_DL_LIBS})
