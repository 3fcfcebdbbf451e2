#version 450
// Interleaves two vectors, so that they take one binding. A constant stands in for an absent one.
#include "kernel.glsl"

struct Parameters {
  float first, second;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  float even = is_present(1) ? load_real(1, index / 2) : op.first;
  float odd = is_present(2) ? load_real(2, index / 2) : op.second;
  return number_of(index % 2 == 0 ? even : odd);
}
