# What `cmake --install` installs: the programs, their data, and a CMake package for delegates that
# are built elsewhere. The folders are fixed, since the program finds its data relative to itself.
include(CMakePackageConfigHelpers)

function(opgauge_targets_under folder result)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  get_property(subfolders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    opgauge_targets_under(${subfolder} more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# The data comes first: a program that is installed without it would use that of the checkout.
install(DIRECTORY cases/suites cases/tolerances cases/known-failures DESTINATION share/opgauge)
install(FILES cases/case.schema.json DESTINATION share/opgauge)
install(FILES LICENSE DESTINATION share/doc/opgauge RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/opgauge)

install(TARGETS opgauge DESTINATION bin)

# An adapter is installed as a program alone: its library would need the back end's package too.
opgauge_targets_under(${PROJECT_SOURCE_DIR} targets)
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE AND target MATCHES "^opgauge-")
    install(TARGETS ${target} DESTINATION bin OPTIONAL)
  elseif(type STREQUAL STATIC_LIBRARY AND NOT target MATCHES "executorch|ggml")
    install(TARGETS ${target} EXPORT opgauge-targets DESTINATION lib)
  endif()
endforeach()

# These are links into the user's own ggml, which is not opgauge's to hand on.
if(TARGET opgauge-ggml)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ggml DESTINATION lib/opgauge)
  set_target_properties(opgauge-ggml PROPERTIES INSTALL_RPATH $ORIGIN/../lib/opgauge/ggml)
endif()

file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     cases/*.h harness/*.h reference/*.h reports/*.h vulkan/*.h)
list(FILTER headers EXCLUDE REGEX "^vulkan/(executorch|ggml)/")
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/opgauge/${folder})
endforeach()

install(EXPORT opgauge-targets NAMESPACE opgauge:: DESTINATION lib/cmake/opgauge)
write_basic_package_version_file(opgauge-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/opgauge-config.cmake ${PROJECT_BINARY_DIR}/opgauge-config-version.cmake
        DESTINATION lib/cmake/opgauge)
