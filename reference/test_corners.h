// For tests: tables of calls, each with its result or the cause of its rejection.
#pragma once

#include <vector>

#include <gmock/gmock.h>

#include "reference/test_call.h"

namespace opgauge::reference {

struct Corner {
  const char* op;
  const char* dtype;
  const char* arguments;
  const char* outcome;
};

inline void expect_corner_results(const std::vector<Corner>& corners) {
  for (const auto& [op, dtype, arguments, result] : corners) {
    EXPECT_EQ(TestCall(op, arguments, dtype).printed(), result) << op << ' ' << arguments;
  }
}

inline void expect_corner_rejections(const std::vector<Corner>& corners) {
  for (const Corner& corner : corners) {
    EXPECT_THAT([&] { TestCall(corner.op, corner.arguments, corner.dtype); },
                testing::ThrowsMessage<BindError>(testing::HasSubstr(corner.outcome)))
        << corner.op << ' ' << corner.arguments;
  }
}

}  // namespace opgauge::reference
