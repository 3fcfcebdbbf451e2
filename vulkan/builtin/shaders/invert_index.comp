#version 450
// For each coordinate of a dim, the last place in an index that names it, or one past the index.
#include "kernel.glsl"

struct Parameters {
  uint count;
  int size;
};
PARAMETERS(Parameters);

Number compute(uint coordinate) {
  uint found = op.count;
  for (uint place = 0; place < op.count; ++place) {
    if (load_index(1, place, op.size) == coordinate) found = place;
  }
  return Number(found, 0);
}
