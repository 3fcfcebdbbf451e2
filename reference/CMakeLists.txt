find_package(Eigen3 3.4 REQUIRED NO_MODULE)

opgauge_library(reference SUBFOLDERS ops PUBLIC opgauge_cases
                PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)

# Eigen's fast square root is an approximation, and mishandles subnormals.
target_compile_definitions(opgauge_reference PRIVATE EIGEN_FAST_MATH=0)
