#version 450
// The positions of a mask's true elements, found by bisecting its running count. Past the last of
// them that one repeats, which broadcasts a mask with a single true element.
#include "kernel.glsl"

struct Parameters {
  uint size;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uint wanted = min(index + 1, load_bits(1, op.size - 1).x);
  uint low = 0, high = op.size - 1;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (load_bits(1, middle).x < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return Number(low, 0);
}
