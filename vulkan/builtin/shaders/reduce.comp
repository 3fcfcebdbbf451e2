#version 450
// One pass of a reduction: each output folds one chunk of one row. The walk leads from a position
// in [rows, row_size] to the input.
#include "kernel.glsl"
#include "division.glsl"
#include "exponentials.glsl"

// The centers hold one value for each row: its mean, or its largest element.
const int kInput = 1, kCenters = 2;

struct Parameters {
  Divisor chunks;
  uint chunk_size, row_size;
  float divisor;
};
PARAMETERS(Parameters);

Number plus_real(Number total, float term) { return number_of(real_of(total) + term); }
float square(float x) { return x * x; }

Number least(Number x, Number y) {
  return kReal ? number_of(smaller(real_of(x), real_of(y))) : smaller(x, y);
}

Number fold(Number total, Number x, float center, bool first) {
  FORMULAS(Number);
  FORMULA(sum, sum_of(total, x));
  FORMULA(max, first || beats(x, total) ? x : total);
  FORMULA(min, first ? x : least(total, x));
  FORMULA(sum_of_squares, plus_real(total, square(real_of(x) - center)));
  FORMULA(sum_of_exponentials, plus_real(total, exponential(real_of(x) - center)));
  return chosen;
}

Number compute(uint index) {
  uint row = index;
  uint begin = split_off(row, op.chunks) * op.chunk_size;
  uint end = min(begin + op.chunk_size, op.row_size);
  float center = is_present(kCenters) ? load_real(kCenters, row) : 0.0;
  Number total = Number(0);
  for (uint k = begin; k < end; ++k) {
    total = fold(total, load(kInput, walk(row * op.row_size + k).x), center, k == begin);
  }
  return kReal ? number_of(divide(real_of(total), op.divisor)) : total;
}
