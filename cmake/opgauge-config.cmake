# What find_package(opgauge) reads. A delegate's program links opgauge::harness.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(GTest)
find_dependency(nlohmann_json)
find_dependency(pugixml)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/opgauge-targets.cmake)
