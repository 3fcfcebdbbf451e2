opgauge_library(delegate PUBLIC opgauge_cases)

add_subdirectory(builtin)
add_subdirectory(executorch)
add_subdirectory(files)
