#version 450
// The last pass of every norm. The walk leads to a pair of mean and variance, and to a pair of
// weight and bias.
#include "kernel.glsl"
#include "roots.glsl"

const int kInput = 1, kStatistics = 2, kAffine = 3;

struct Parameters {
  float epsilon;
};
PARAMETERS(Parameters);

Number compute(uint index) {
  uvec3 at = 2 * walk(index);
  precise float centered = load_real(kInput, index) - load_real(kStatistics, at.x);
  precise float value =
      centered * inverse_square_root(load_real(kStatistics, at.x + 1) + op.epsilon);
  if (!is_present(kAffine)) return number_of(value);
  return number_of(value * load_real(kAffine, at.y) + load_real(kAffine, at.y + 1));
}
