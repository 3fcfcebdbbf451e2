#version 450
// The last pass of a softmax, given each row's maximum and its sum of exp(x - maximum).
#include "kernel.glsl"
#include "exponentials.glsl"

const int kInput = 1, kMaxima = 2, kSums = 3;

Number compute(uint index) {
  uint row = walk(index).x;
  float maximum = load_real(kMaxima, row);
  float sum = load_real(kSums, row);
  precise float shifted = load_real(kInput, index) - maximum;
  FORMULAS(float);
  FORMULA(softmax, exponential(shifted) / sum);
  FORMULA(log_softmax, shifted - logarithm(sum));
  // In attention, a row in which everything is masked attends to nothing.
  FORMULA(attention, same(maximum, negated(kInfinity)) ? 0.0 : exponential(shifted) / sum);
  return number_of(chosen);
}
