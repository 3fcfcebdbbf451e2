#version 450
// A replacement kernel for builtin_test.cpp. It writes no element, and in a buffer it writes the
// word before the first.
#include "shaders/tensor.glsl"

void main() {
  if (!is_texture(kOutput) && invocation() == 0) words0[kGuardWords - 1] = 0;
}
