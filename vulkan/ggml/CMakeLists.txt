# opgauge-ggml, built where an installed ggml with its Vulkan back end is found. ggml's own CMake
# package is not used: it would link every back end, the CPU's too.
set(OPGAUGE_GGML_PREFIX "" CACHE PATH "Where ggml is installed, with include/ and lib/ below")
if(OPGAUGE_GGML_PREFIX)
  set(search PATHS ${OPGAUGE_GGML_PREFIX} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
endif()
find_path(ggml_headers ggml-backend.h PATH_SUFFIXES include NO_CACHE ${search})
find_library(ggml_base ggml-base PATH_SUFFIXES lib lib64 NO_CACHE ${search})
find_library(ggml_vulkan ggml-vulkan PATH_SUFFIXES lib lib64 bin NO_CACHE ${search})
if(NOT (ggml_headers AND ggml_base AND ggml_vulkan))
  message(STATUS "No ggml, so no opgauge-ggml; set OPGAUGE_GGML_PREFIX to build it")
  return()
endif()

# A conda prefix holds a Vulkan loader and much else. So the program's library path is a folder of
# links to ggml and to the C++ runtime that lies beside it, and the system supplies the rest.
set(runtime ${PROJECT_BINARY_DIR}/lib/ggml)
cmake_path(GET ggml_base PARENT_PATH installed)
file(GLOB libraries ${ggml_base}.[0-9] ${installed}/libstdc++.so.6 ${installed}/libgcc_s.so.1)
file(REMOVE_RECURSE ${runtime})
file(MAKE_DIRECTORY ${runtime})
foreach(library ${ggml_base} ${ggml_vulkan} ${libraries})
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK ${library} ${runtime}/${name} SYMBOLIC)
endforeach()

add_library(ggml_base SHARED IMPORTED)
set_target_properties(ggml_base PROPERTIES IMPORTED_LOCATION ${runtime}/libggml-base.so)
foreach(header ggml ggml-alloc ggml-backend ggml-cpp gguf)
  configure_file(${ggml_headers}/${header}.h include/${header}.h COPYONLY)
endforeach()
target_include_directories(ggml_base INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
# Its C++ runtime may be newer than the one that the linker sees.
target_link_options(ggml_base INTERFACE LINKER:--allow-shlib-undefined)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

opgauge_library(ggml PUBLIC opgauge_delegate ggml_base ${CMAKE_DL_LIBS})

add_executable(opgauge-ggml ggml_main.cpp)
target_link_libraries(opgauge-ggml PRIVATE opgauge_ggml opgauge_harness)
