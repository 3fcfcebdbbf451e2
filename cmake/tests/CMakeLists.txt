# Tests that opgauge works away from its checkout. Other builds get this one's settings, so that the
# compiler cache already holds what they compile.
set(settings)
foreach(name CMAKE_BUILD_TYPE CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_UNITY_BUILD
             CMAKE_UNITY_BUILD_BATCH_SIZE OPGAUGE_WARNINGS_AS_ERRORS)
  if(NOT "${${name}}" STREQUAL "")
    list(APPEND settings "-D${name}=${${name}}")
  endif()
endforeach()

foreach(source archive deb git)
  add_test(NAME installed_from_${source}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${source} ${PROJECT_BINARY_DIR}
                   -G ${CMAKE_GENERATOR} ${settings})
  set_tests_properties(installed_from_${source} PROPERTIES LABELS package)
endforeach()

# CPack works inside the build folder.
set_tests_properties(installed_from_archive installed_from_deb PROPERTIES RESOURCE_LOCK cpack)
