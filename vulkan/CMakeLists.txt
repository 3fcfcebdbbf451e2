find_package(Vulkan REQUIRED)

# The loader is opened at run time, so only its headers are needed here.
add_library(opgauge_vulkan_headers INTERFACE)
target_link_libraries(opgauge_vulkan_headers INTERFACE Vulkan::Headers)
target_compile_definitions(opgauge_vulkan_headers INTERFACE VULKAN_HPP_NO_SMART_HANDLE
                           VULKAN_HPP_NO_SPACESHIP_OPERATOR VULKAN_HPP_NO_STRUCT_SETTERS)

opgauge_library(delegate PUBLIC opgauge_cases
                PRIVATE $<BUILD_INTERFACE:opgauge_vulkan_headers> ${CMAKE_DL_LIBS})

# Each folder is a delegate.
file(GLOB delegates CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(delegate IN LISTS delegates)
  cmake_path(GET delegate PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
