# Joins the files of this folder into one page, and writes it to OUTPUT as a C++ header: the text
# before the report's data, and the text after.
file(READ ${CMAKE_CURRENT_LIST_DIR}/index.html page)

# The page refers to its parts as any page does, so that editors and linters can follow them.
string(REGEX MATCHALL "<link rel=\"stylesheet\" href=\"[^\"]+\">|<script src=\"[^\"]+\"></script>"
       references "${page}")
foreach(reference IN LISTS references)
  string(REGEX MATCH "[a-z_]+\\.(css|js)" part "${reference}")
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${part} content)
  if(part MATCHES "css$")
    string(REPLACE "${reference}" "<style>\n${content}</style>" page "${page}")
  else()
    string(REPLACE "${reference}" "<script>\n${content}</script>" page "${page}")
  endif()
endforeach()

string(REPLACE "@REPORT@" ")page\";\ninline constexpr std::string_view kPageAfterData = R\"page("
       page "${page}")
file(WRITE ${OUTPUT} "#pragma once
#include <string_view>
namespace opgauge {
inline constexpr std::string_view kPageBeforeData = R\"page(${page})page\";
}
")
