// The frame of the pointwise kernels for floats: define `formula`, of the operands x and y and of
// the op's scalars a, b and c. Their formulas are spread over several files because a driver
// parses a whole file for each pipeline.
#include "pointwise.glsl"

float formula(float x, float y, float a, float b, float c);

Number apply(Number x, Number y) {
  return number_of(formula(real_of(x), real_of(y), real_of(op.scalars[0]), real_of(op.scalars[1]),
                           real_of(op.scalars[2])));
}
