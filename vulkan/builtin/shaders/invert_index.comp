#version 450
// For each coordinate of a dim, the last place in an index that names it, or one past the index.
#include "kernel.glsl"

layout(push_constant) uniform Parameters {
  uint count;
  int size;
};

Number compute(uint coordinate) {
  uint found = count;
  for (uint place = 0; place < count; ++place) {
    if (load_index(1, place, size) == coordinate) found = place;
  }
  return Number(found, 0);
}
