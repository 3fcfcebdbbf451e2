#include "harness/command_line.h"
#include "vulkan/ggml/ggml_delegate.h"

int main(int argc, char** argv) {
  return opgauge::run_command_line(argc, argv, opgauge::ggml_delegate());
}
