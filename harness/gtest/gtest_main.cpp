#include "harness/gtest/bridge.h"
#include "vulkan/builtin/builtin.h"

int main(int argc, char** argv) {
  return opgauge::run_as_google_tests(argc, argv, opgauge::builtin_delegate());
}
