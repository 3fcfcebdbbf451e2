#version 450

layout(local_size_x = 64) in;
layout(binding = 0) buffer Tensor { float values[]; };

void main() {
  const uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
  for (uint i = gl_GlobalInvocationID.x; i < values.length(); i += stride) {
    // PyTorch keeps a NaN, which max(x, 0.0) need not do.
    if (values[i] < 0.0) values[i] = 0.0;
  }
}
