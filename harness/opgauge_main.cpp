#include "harness/command_line.h"
#include "vulkan/builtin/builtin.h"

int main(int argc, char** argv) {
  return opgauge::run_command_line(argc, argv, opgauge::builtin_delegate());
}
