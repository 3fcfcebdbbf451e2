opgauge_library(gtest PUBLIC opgauge_harness GTest::gtest)

add_executable(opgauge-gtest gtest_main.cpp)
target_link_libraries(opgauge-gtest PRIVATE opgauge_gtest opgauge_builtin)

# One CTest test for each folder of the bundled suite: a process for each case would take hours.
if(OPGAUGE_BUILD_TESTS)
  file(GLOB families CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cases/suites/*)
  foreach(family IN LISTS families)
    cmake_path(GET family FILENAME name)
    add_test(NAME cases/${name} COMMAND opgauge-gtest --gtest_brief=1 ${family})
    set_tests_properties(cases/${name} PROPERTIES LABELS cases)
  endforeach()
endif()
