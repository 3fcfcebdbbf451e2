#version 450
// One value everywhere.
#include "kernel.glsl"

struct Parameters {
  Number value;
};
PARAMETERS(Parameters);

Number compute(uint index) { return op.value; }
