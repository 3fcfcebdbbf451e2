opgauge_library(reports PUBLIC opgauge_cases PRIVATE nlohmann_json::nlohmann_json)
