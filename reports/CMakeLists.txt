find_package(pugixml REQUIRED)
find_path(OPGAUGE_UTFCPP_INCLUDE utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

opgauge_library(reports PUBLIC opgauge_cases
                PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml
                TEST_LIBRARIES nlohmann_json::nlohmann_json pugixml::pugixml)
target_include_directories(opgauge_reports SYSTEM PRIVATE ${OPGAUGE_UTFCPP_INCLUDE}
                                                          ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
set(page_header ${CMAKE_CURRENT_BINARY_DIR}/generated/report_page.h)
add_custom_command(OUTPUT ${page_header} DEPENDS ${page_files} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_header}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake)
target_sources(opgauge_reports PRIVATE ${page_header})

if(OPGAUGE_BUILD_TESTS)
  set_property(TEST reports APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-Browser.*")
  add_test(NAME reports_in_browser COMMAND opgauge_reports_test --gtest_filter=Browser.*)
  find_program(OPGAUGE_BROWSER NAMES google-chrome chromium chromium-browser)
  set_tests_properties(reports_in_browser PROPERTIES LABELS browser TIMEOUT 300
                       ENVIRONMENT OPGAUGE_BROWSER=${OPGAUGE_BROWSER})
  if(NOT OPGAUGE_BROWSER)
    message(STATUS "No Chromium or Chrome, so the test reports_in_browser is disabled")
    set_tests_properties(reports_in_browser PROPERTIES DISABLED ON)
  endif()
endif()
