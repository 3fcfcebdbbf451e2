opgauge_library(files PUBLIC opgauge_delegate)
