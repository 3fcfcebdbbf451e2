#include "harness/command_line.h"
#include "vulkan/executorch/executorch.h"

int main(int argc, char** argv) {
  return opgauge::run_command_line(argc, argv, opgauge::executorch::factory());
}
