find_package(benchmark REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

add_executable(opgauge_product_benchmark product_benchmark.cpp)
target_link_libraries(opgauge_product_benchmark
                      PRIVATE opgauge_reference Eigen3::Eigen benchmark::benchmark_main)
