# Each folder is one library and one test program, made of whatever sources lie in it.
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(GTest REQUIRED)

if(OPGAUGE_BUILD_TESTS)
  enable_testing()
  find_package(rapidcheck REQUIRED)
endif()

# Makes opgauge_NAME from the *.cpp files of the current folder and of SUBFOLDERS, and
# opgauge_NAME_test from the *_test.cpp files. A *_main.cpp file is a program, and belongs to neither.
function(opgauge_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SUBFOLDERS;PUBLIC;PRIVATE;TEST_LIBRARIES")
  list(TRANSFORM arg_SUBFOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${arg_SUBFOLDERS})
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "_(test|main)\\.cpp$")

  add_library(opgauge_${name} STATIC ${sources})
  add_library(opgauge::${name} ALIAS opgauge_${name})
  set_target_properties(opgauge_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(opgauge_${name} PUBLIC cxx_std_20)
  target_include_directories(opgauge_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                    $<INSTALL_INTERFACE:include/opgauge>)
  target_link_libraries(opgauge_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(OPGAUGE_BUILD_TESTS AND tests)
    add_executable(opgauge_${name}_test ${tests})
    # Tests spend their time in the libraries, so optimising them only slows the build.
    target_compile_options(opgauge_${name}_test PRIVATE -O0)
    target_compile_definitions(opgauge_${name}_test
                               PRIVATE OPGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(opgauge_${name}_test PRIVATE opgauge_${name} ${arg_TEST_LIBRARIES}
                          GTest::gmock GTest::gtest_main rapidcheck)
    add_test(NAME ${name} COMMAND opgauge_${name}_test)
    set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
endfunction()
