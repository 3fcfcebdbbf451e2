// What every kernel is given. launch.h is the host's half.
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;

// A slot is a tensor's place among the bindings: the output's is 0, and inputs have 1 to 3.
const int kOutput = 0;

layout(constant_id = 0) const uint kStorage0 = 0;
layout(constant_id = 1) const uint kStorage1 = 0;
layout(constant_id = 2) const uint kStorage2 = 0;
layout(constant_id = 3) const uint kStorage3 = 0;
layout(constant_id = 4) const uint kFormula = 0;
layout(constant_id = 5) const uint kDomain = 0;
layout(constant_id = 6) const bool kLongWalk = false;
layout(constant_id = 7) const bool kAligned = false;

const uint kFloat32 = 0, kFloat16 = 1, kInt32 = 2, kInt64 = 3, kInt8 = 4, kUInt8 = 5, kBool = 6;

struct Divisor {
  uint value, multiplier, shift;
};

struct TensorInfo {
  uint dtype, size_log2, slices_per_batch, quad_count;
  uvec3 packing;     // 2 on the packed axis and 0 on the others: the shift from elements to texels.
  ivec3 high_plane;  // From the texel with an int64's low word to that with its high word.
  Divisor width, height, channels;
};

struct Axis {
  Divisor size;
  uvec3 strides;
  uint begin, end;
};

layout(binding = 0) writeonly restrict buffer Buffer0 { uint words0[]; };
layout(binding = 1) readonly buffer Buffer1 { uint words1[]; };
layout(binding = 2) readonly buffer Buffer2 { uint words2[]; };
layout(binding = 3) readonly buffer Buffer3 { uint words3[]; };
layout(binding = 4, rgba32ui) writeonly restrict uniform uimage3D image0;
layout(binding = 5, rgba32ui) readonly uniform uimage3D image1;
layout(binding = 6, rgba32ui) readonly uniform uimage3D image2;
layout(binding = 7, rgba32ui) readonly uniform uimage3D image3;

layout(binding = 8) uniform Arguments {
  TensorInfo tensors[4];
  Divisor output_columns, output_rows, output_slices;
  uvec3 walk_origins;
  uint padding_poison, walk_axis_count;
  Axis walk_axes[16];  // Innermost first.
}
arguments;

// Uniforms are copied before `main` begins. Inside a loop or a branch lavapipe would fetch each one
// lane by lane, which more than doubles the time of a simple kernel.
TensorInfo tensors[4] = arguments.tensors;
uvec3 walk_origins = arguments.walk_origins;
uint padding_poison = arguments.padding_poison;
Divisor output_columns = arguments.output_columns;
Divisor output_rows = arguments.output_rows;
Divisor output_slices = arguments.output_slices;

// Likewise `PARAMETERS(Type);` makes a kernel's push constants available as `op`.
#define PARAMETERS(Type)                                 \
  layout(push_constant) uniform Pushed { Type pushed; }; \
  Type op = pushed

// A buffer's elements begin after its guard.
const uint kGuardWords = 64;

// A function that has several formulas says FORMULAS(type), then has a FORMULA line for each, and
// returns `chosen`. The build collects the names, and the host picks one for each pipeline.
#define FORMULAS(type)   \
  type chosen = type(0); \
  uint formula_count = 0
#define FORMULA(name, value) \
  if (kFormula == formula_count++) chosen = (value)

uint invocation() {
  return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x +
         gl_GlobalInvocationID.x;
}

// Divides `rest`, which is below 2^31, and returns the remainder.
uint split_off(inout uint rest, Divisor divisor) {
  uint high, low;
  umulExtended(rest, divisor.multiplier, high, low);
  uint quotient = (high + rest) >> divisor.shift;
  uint remainder = rest - quotient * divisor.value;
  rest = quotient;
  return remainder;
}
