#version 450
// One value everywhere.
#include "kernel.glsl"

layout(push_constant) uniform Parameters { Number value; };

Number compute(uint index) { return value; }
