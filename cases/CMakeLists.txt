opgauge_library(cases PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

# A fused multiply-add would give generated inputs other bits on arm64 than on x86-64.
target_compile_options(opgauge_cases PRIVATE -ffp-contract=off)
